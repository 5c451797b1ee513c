import functools
import random
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

import dagsmith
from dagsmith import Graph, InputError, Oracle, Pc, consistent_extension, cpdag
from tests import twins

CASES = Path(__file__).parents[2] / "cases"
NAMES = ["pc", "gs", "iamb", "inter-iamb", "mmpc", "hiton-pc"]


def skeleton(graph):
    return set(map(frozenset, [*graph.arcs, *graph.edges]))


def p_values(columns):
    table = dagsmith.read_table(columns)
    return functools.cache(lambda *asked: dagsmith.independence_test(table, *asked).p_value)


def pc_stable(names, p_value):
    joined = set(map(frozenset, combinations(names, 2)))
    for size in range(len(names) - 1):
        beside = {x: [y for y in names if {x, y} in joined] for x in names}
        for x in names:
            for y in beside[x]:
                subsets = combinations([node for node in beside[x] if node != y], size)
                if any(p_value(x, y, given) >= 0.05 for given in subsets):
                    joined.discard(frozenset((x, y)))
    return joined


def parents_and_children(x, names, p_value, is_max_min):
    def weakest(y, pool):
        return max(p_value(x, y, given) for given in twins.subsets(sorted(pool)))

    waiting, found = [y for y in names if y != x], []
    while waiting:
        y = min(waiting, key=lambda y: weakest(y, found if is_max_min else []))
        waiting.remove(y)
        found += [y] * (weakest(y, found) < 0.05)
    for y in list(found):
        if weakest(y, set(found) - {y}) >= 0.05:
            found.remove(y)
    return found


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("seed", range(12))
def test_with_an_oracle_the_true_class_is_found(name, seed):
    dag, chance = twins.random_dag(seed, 4 + seed // 2, 0.25 + seed % 3 / 8), random.Random(seed)
    absent = [pair for pair in combinations(dag.nodes, 2) if frozenset(pair) not in skeleton(dag)]
    known = {
        "require": [arc for arc in dag.arcs if chance.random() < 0.2],
        "forbid": [arc[::-1] for arc in dag.arcs if chance.random() < 0.2]
        + [arc for pair in absent[::3] for arc in (pair, pair[::-1])],
    }
    for knowledge in ({}, known):
        result = dagsmith.learn(Oracle(dag), algorithm=name, **knowledge)
        assert (result.graph, result.score) == (cpdag(dag, **knowledge), None)


SAMPLES = [twins.gaussian_sample(seed, 8, 60) for seed in range(3)] + [
    twins.discrete_sample(seed, [2, 3, 2, 2, 3, 2, 2], 300) for seed in range(3)
]


@pytest.mark.parametrize("columns", SAMPLES)
def test_on_samples_the_skeletons_are_those_of_the_textbook(columns):
    names, p_value = list(columns), p_values(columns)
    assert skeleton(dagsmith.learn(columns, algorithm="pc").graph) == pc_stable(names, p_value)
    for name in ("mmpc", "hiton-pc"):
        found = {x: parents_and_children(x, names, p_value, name == "mmpc") for x in names}
        mutual = {frozenset((x, y)) for x in names for y in found[x] if x in found[y]}
        assert skeleton(dagsmith.learn(columns, algorithm=name).graph) == mutual


@pytest.mark.parametrize("name", NAMES)
def test_calls_are_the_tests_asked_however_they_are_computed(name):
    """The hub's many tests are shared and remembered, unlike those of a user's function."""
    generator = np.random.default_rng(0)
    hub = generator.integers(3, size=6000)
    columns = {"hub": hub} | {
        f"leaf{leaf}": np.where(generator.random(6000) < 0.4, hub, generator.integers(3, size=6000))
        for leaf in range(6)
    }
    p_value, asked = p_values(columns), []
    own = dagsmith.learn(
        columns, algorithm=name, test=lambda *q: asked.append(q[:3]) or p_value(*q[:3])
    )
    built_in = dagsmith.learn(columns, algorithm=name)
    assert (own.calls, skeleton(own.graph)) == (len(asked), skeleton(built_in.graph))
    if name in ("pc", "hiton-pc", "gs"):  # The others rank p-values, which underflow in Python.
        assert built_in.calls == own.calls


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("seed", range(8))
def test_contradictory_tests_still_give_an_obedient_class(name, seed):
    def at_random(x, y, given, _):
        return random.Random(repr((seed, sorted([x, y]), given))).random() * 0.056

    columns = twins.gaussian_sample(0, 9, 30)
    require = twins.random_dag(seed, 9, 0.06).arcs
    forbid = {*twins.random_dag(seed + 50, 9, 0.4).arcs, *twins.random_dag(seed + 99, 9, 0.4).arcs}
    known = dagsmith.Knowledge(require=require, forbid=forbid - set(require), max_parents=3)
    graph = dagsmith.learn(columns, algorithm=name, test=at_random, knowledge=known).graph
    dag = consistent_extension(graph)
    assert not known.breaches(dag)
    assert cpdag(dag, known.require, known.forbid) == graph


@pytest.mark.parametrize("name", NAMES)
def test_renaming_the_columns_changes_nothing(name):
    columns = twins.gaussian_sample(5, 25, 150)
    new = dict(
        zip(columns, np.random.default_rng(0).permutation(list(columns)).tolist(), strict=True)
    )
    first = dagsmith.learn(columns, algorithm=name)
    second = dagsmith.learn({new[old]: columns[old] for old in columns}, algorithm=name).graph
    arcs, edges = (
        [map(new.get, pair) for pair in each] for each in (first.graph.arcs, first.graph.edges)
    )
    renamed = Graph(second.nodes, arcs, edges)
    assert skeleton(renamed) == skeleton(second)
    assert renamed == second


def test_the_better_attested_of_two_clashing_colliders_stands():
    def path(x, y, given, _):
        """A - B - C - D, whose middle edge both colliders want."""
        pair = "".join(sorted(x + y))
        if pair in ("AB", "BC", "CD"):
            return 1e-9
        return {"AC": 1e-3, "BD": 1e-6}.get(pair, 0.5) if given else 0.5

    columns = dict(zip("ABCD", twins.gaussian_sample(0, 4, 30).values(), strict=True))
    result = dagsmith.learn(columns, algorithm="pc", test=path)
    assert (result.graph.arcs, result.graph.edges) == ((("B", "C"), ("D", "C")), (("A", "B"),))
    assert result.details["overruled_colliders"] == 1


def test_a_limit_on_the_given_variables_is_kept():
    sizes = set()
    chain = Graph(arcs=combinations("ABCDE", 2))
    columns = dict(zip("ABCDE", twins.gaussian_sample(0, 5, 30).values(), strict=True))
    result = dagsmith.learn(
        columns, algorithm=Pc(max_given=1), test=lambda x, y, given, _: sizes.add(len(given)) or 0
    )
    assert (sizes, skeleton(result.graph)) == ({0, 1}, skeleton(chain))


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("s01_best_parents_cycle.jkl", {"algorithm": "pc"}, "needs a table of data"),
        ("c00_data.csv", {"algorithm": "pc", "start": [("A", "B")]}, "no starting graph"),
        ("c00_data.csv", {"algorithm": "hc", "test": "g2"}, "uses no test"),
    ],
)
def test_what_would_be_ignored_is_refused(source, options, message):
    with pytest.raises(InputError, match=message):
        dagsmith.learn(CASES / source, **options)
