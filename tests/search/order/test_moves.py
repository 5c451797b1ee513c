import itertools

import numpy as np
import pytest

from dagsmith.candidates.table import Families, ScoreTable
from dagsmith.runtime.compile import kernel
from dagsmith.runtime.run import Run
from dagsmith.search.order import moves
from dagsmith.search.order.asobs import select_acyclic
from dagsmith.search.order.index import build_index
from dagsmith.search.order.metropolis import NEIGHBOURHOODS
from dagsmith.search.order.minobs import crossover
from dagsmith.search.order.walker import Walker
from tests.twins import best_among, listed, order_score, random_table

survey_targets, insert = kernel(moves.survey_targets), kernel(moves.insert)


def walker_on(table, seed=0):
    run = Run(threads=1)
    return Walker(build_index(table.families, run), seed, run.stop_flag), listed(table.families)


def inserted(order, mover, target):
    others = [node for node in order if node != mover]
    return [*others[:target], mover, *others[target:]]


def is_acyclic(parents):
    placed = set()
    for _ in parents:
        placed |= {node for node, members in enumerate(parents) if placed.issuperset(members)}
    return len(placed) == len(parents)


# The largest has more possible parents than a signature has bits.
@pytest.mark.parametrize(("size", "sets", "rounds"), [(2, 2, 5), (9, 40, 60), (75, 90, 4)])
@pytest.mark.parametrize("empty_sets", [True, False])
def test_a_survey_prices_every_target_as_rescoring_would(size, sets, rounds, empty_sets):
    walker, scored = walker_on(random_table(size, size, sets, empty_sets=empty_sets))
    index, state, survey, generator = walker.index, walker.state, walker.survey, walker.generator
    walker.rank(walker.random_order())
    for mover in generator.integers(size, size=rounds).tolist():
        order, here = state.order.tolist(), int(state.position[mover])
        before = order_score(scored, order)
        assert walker.snapshot().score == pytest.approx(before)
        low, high = int(generator.integers(here + 1)), int(generator.integers(here, size))
        steps = survey_targets(index, state, survey, mover, low, high)
        gains = np.repeat(survey.gain[:steps], np.diff(survey.edge[: steps + 1]))
        wanted = [order_score(scored, inserted(order, mover, t)) for t in range(low, high + 1)]
        assert gains + before == pytest.approx(wanted)
        target = low + int(generator.choice(np.flatnonzero(np.isfinite(gains))))
        insert(index, state, survey, mover, target)
        assert state.order.tolist() == inserted(order, mover, target)


@pytest.mark.parametrize("seed", range(5))
def test_a_climb_ends_where_no_insertion_helps(seed):
    walker, scored = walker_on(random_table(seed, 10), seed)
    found = walker.climb(walker.random_order(), [2.0, 1.0])
    neighbours = (inserted(found.order, *move) for move in itertools.product(range(10), repeat=2))
    assert found.score == pytest.approx(max(order_score(scored, order) for order in neighbours))


@pytest.mark.parametrize("neighbourhood", NEIGHBOURHOODS)
@pytest.mark.parametrize("empty_sets", [True, False])
def test_other_neighbourhoods_keep_the_state_true_and_gain_when_cold(neighbourhood, empty_sets):
    walker, scored = walker_on(random_table(1, 14, empty_sets=empty_sets))
    start = walker.rank(walker.random_order())
    order = walker.wander(start.order, neighbourhood, np.geomspace(2, 0.01, 100)).tolist()
    assert walker.snapshot().score == pytest.approx(order_score(scored, order))
    assert walker.snapshot().score > start.score


@pytest.mark.parametrize("seed", range(20))
def test_a_merge_is_at_least_as_good_as_both_parents(seed):
    walker, scored = walker_on(random_table(seed, 40, sets=4, empty_sets=seed % 2), seed)
    ours, theirs = (walker.climb(walker.random_order()) for _ in range(2))
    merged = walker.merge(ours, theirs)
    assert merged.score >= max(ours.score, theirs.score) - 1e-7
    assert merged.score == pytest.approx(order_score(scored, merged.order.tolist()))


def test_a_merge_takes_the_better_side_of_each_independent_part():
    families = [
        Families.of([(0.0, ()), (1.0 + (node in (0, 3, 4, 7)), (node ^ 1,))]) for node in range(8)
    ]
    walker, _ = walker_on(ScoreTable(tuple("abcdefgh"), tuple(families)))
    forward = np.arange(8, dtype=np.int32)
    ours, theirs = walker.rank(forward), walker.rank(forward[::-1].copy())
    assert (ours.score, theirs.score, walker.merge(ours, theirs).score) == (6, 6, 8)


@pytest.mark.parametrize("seed", range(10))
def test_acyclic_selection_gives_each_node_its_best_set_without_descendants(seed):
    walker, scored = walker_on(random_table(seed * 3 + 2, 12), seed)
    found = select_acyclic(walker, walker.random_order())
    parents = walker.index.parents_of(found.chosen)
    assert is_acyclic(parents)
    done = []
    for node in reversed(found.order.tolist()):
        below = {node}
        for _ in done:
            below |= {child for child in done if below & set(parents[child])}
        assert scored[node][parents[node]] == best_among(scored[node], set(range(12)) - below)
        done.append(node)


def test_crossover_keeps_places_of_one_parent_and_the_order_of_the_other():
    generator = np.random.default_rng(0)
    first, second = generator.permutation(50), generator.permutation(50)
    child = crossover(first, second, generator)
    moved = child[child != first].tolist()
    assert sorted(child) == list(range(50))
    assert 10 < len(moved) < 40
    assert moved == [node for node in second if node in moved]
