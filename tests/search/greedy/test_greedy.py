import itertools
import random

import numpy as np
import pytest

import dagsmith
from dagsmith import BestForOrder, Ges, HillClimbing, InputError, K2Search
from dagsmith.graph.branching import NO_PARENT, best_branching
from tests import twins


def sample(seed, size):
    if seed % 2:
        return twins.gaussian_sample(seed, size, 60)
    return twins.discrete_sample(seed, ([2, 3, 2] * size)[:size], 400)


def random_knowledge(seed, size):
    require = twins.random_dag(seed, size, 0.08).arcs[:2]
    forbid = set(twins.random_dag(seed + 99, size, 0.3).arcs) - set(require)
    return dagsmith.Knowledge(require=require, forbid=forbid, max_parents=2 + seed % 2)


def members_of_class(arcs, names):
    equivalents, wanted = dagsmith.cpdag(dagsmith.Graph(names, arcs)), twins.v_structures(arcs)
    every = twins.directed_every_way(equivalents.arcs, equivalents.edges)
    return [member for member in every if twins.v_structures(member) == wanted]


def ges_by_definition(columns, sizes):
    """Each phase takes the best DAG that is one move from any member of the present class."""
    arcs, score, before = set(), twins.dag_scorer(columns), None
    while arcs != before:
        before = arcs
        for change in sizes:
            while True:
                nearby = [
                    other
                    for member in members_of_class(arcs, columns)
                    for other in twins.one_move_away(member, columns)
                    if len(other) == len(arcs) + change
                ]
                if score(best := max(nearby, key=score, default=arcs)) < score(arcs) + 1e-7:
                    break
                arcs = best
    return score(arcs)


@pytest.mark.parametrize("name", ["hc", "tabu", "sa", HillClimbing(restarts=5), "ges"], ids=str)
@pytest.mark.parametrize("seed", range(8))
def test_no_single_move_improves_the_answer(name, seed):
    columns = sample(seed, 9)
    known = random_knowledge(seed, 9) if seed > 3 and name != "ges" else dagsmith.Knowledge()
    result = dagsmith.learn(columns, algorithm=name, score="bic", knowledge=known, seed=seed)
    score = twins.dag_scorer(columns)
    for arcs in twins.one_move_away(set(result.graph.arcs), columns):
        assert known.breaches(dagsmith.Graph(columns, arcs)) or score(arcs) < result.score + 1e-6


@pytest.mark.parametrize("seed", range(6))
def test_each_step_of_a_climb_is_the_best_one(seed):
    """Random scores have no ties, so there is one right path."""

    def local(child, parents, _=None):
        return random.Random(repr((seed, child, parents))).gauss(0, 1) + len(parents) * 0.6

    def score(arcs):
        return sum(local(v, tuple(sorted(u for u, head in arcs if head == v))) for v in columns)

    columns, arcs = sample(1, 9), set()
    while score(best := max(twins.one_move_away(arcs, columns), key=score)) > score(arcs):
        arcs = best
    assert set(dagsmith.learn(columns, algorithm="hc", score=local).graph.arcs) == arcs


@pytest.mark.parametrize("turning", [False, True])
@pytest.mark.parametrize("seed", range(16))
def test_ges_takes_the_steps_of_its_definition(seed, turning):
    columns = sample(seed, 7)
    result = dagsmith.learn(columns, algorithm=Ges(turning), score="bic")
    assert result.score == pytest.approx(ges_by_definition(columns, (1, -1, 0)[: 2 + turning]))


@pytest.mark.parametrize("seed", range(20))
def test_ges_obeys_random_knowledge_and_ends_under_any_score(seed):
    columns, known = sample(seed, 9), random_knowledge(seed, 9)
    score = "bic" if seed % 4 else "k2"
    result = dagsmith.learn(columns, algorithm="ges", score=score, knowledge=known)
    assert not known.breaches(result.graph)
    assert result.score > dagsmith.score(columns, known.require, score=score).score


def test_restarts_and_tabu_never_lose_and_sometimes_gain():
    gains = [
        [dagsmith.learn(columns, algorithm=name).score for name in ("hc", "tabu", HillClimbing(20))]
        for columns in (sample(seed, 15) for seed in range(6))
    ]
    over_climbing = np.array(gains)[:, 1:] - np.array(gains)[:, :1]
    assert (over_climbing > -1e-6).all() and (over_climbing.max(axis=0) > 1).all()


@pytest.mark.parametrize("seed", range(40))
def test_the_branching_is_the_heaviest(seed):
    generator, size = np.random.default_rng(seed), 1 + seed % 5
    weights = generator.normal(1, 2, (size, size)).round(seed % 2)
    weights[(generator.random(weights.shape) < 0.2) | np.eye(size, dtype=bool)] = -np.inf

    def weight(parents):
        arcs = [(parent, child) for child, parent in enumerate(parents) if parent != NO_PARENT]
        return sum(weights[arc[::-1]] for arc in arcs) if twins.is_acyclic(arcs) else -np.inf

    best = max(map(weight, itertools.product(range(NO_PARENT, size), repeat=size)))
    assert weight(best_branching(weights.copy(), np.zeros(size))) == pytest.approx(best)


@pytest.mark.parametrize("seed", range(4))
def test_chow_liu_is_the_best_network_with_one_parent_a_node(seed):
    columns = sample(seed, 9)
    known = {"require": [("v004", "v001")], "forbid": twins.random_dag(seed, 9, 0.3).arcs[9:]}
    for options in ({"score": "loglik"}, {"score": "bic", **known}):
        exact = dagsmith.learn(columns, algorithm="dp", max_parents=1, **options)
        tree = dagsmith.learn(columns, algorithm="chow-liu", **options)
        assert tree.score == pytest.approx(exact.score)
    assert len(dagsmith.learn(columns, algorithm="chow-liu").graph.arcs) == 8


@pytest.mark.parametrize("seed", range(4))
def test_searches_for_a_given_order(seed):
    columns = sample(seed, 7)
    order, score = (
        np.random.default_rng(seed).permutation(list(columns)).tolist(),
        twins.dag_scorer(columns),
    )
    greedy, best = set(), set()
    for place, child in enumerate(order):
        into = [(parent, child) for parent in order[:place]]
        best |= max(map(set, twins.subsets(into)), key=score)
        while score(
            more := max((greedy | {arc} for arc in into), key=score, default=greedy)
        ) > score(greedy):
            greedy = more
    for settings, arcs in ((K2Search(order), greedy), (BestForOrder(order), best)):
        result = dagsmith.learn(columns, algorithm=settings, score="bic")
        assert (set(result.graph.arcs), result.status, result.bound) == (arcs, "finished", None)
    assert any("proved" in note for note in result.notes)


@pytest.mark.parametrize(
    ("order", "options", "message"),
    [
        (["v000", "v001"], {}, "lacks 1 of the variables"),
        (["v000", "v001", "v001"], {}, "twice"),
        (["v000", "v001", "V002"], {}, "did you mean"),
        (["v000", "v001", "v002"], {"require": [("v002", "v000")]}, "against the order"),
    ],
)
def test_a_bad_order_is_refused(order, options, message):
    with pytest.raises(InputError, match=message):
        dagsmith.learn(sample(0, 3), algorithm=K2Search(order), **options)


def test_calls_do_not_depend_on_how_families_are_scored():
    columns = sample(1, 8)
    for name in ("hc", "ges"):
        own = dagsmith.learn(
            columns, algorithm=name, score=lambda v, us, data: twins.gaussian_bic(data, v, us)
        )
        assert dagsmith.learn(columns, algorithm=name, score="bic").calls == own.calls
