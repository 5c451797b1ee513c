"""What every algorithm promises. A new one joins by being in the registry."""

import functools
import math
from pathlib import Path

import numpy as np
import pytest

import dagsmith
from dagsmith import Anneal, InputError
from dagsmith.candidates.table import Families, ScoreTable
from dagsmith.runtime.clock import Clock
from dagsmith.search.order.metropolis import NEIGHBOURHOODS
from dagsmith.search.problem import traits_of
from dagsmith.search.registry import ALGORITHMS, resolve_algorithm
from tests import twins

CASES = Path(__file__).parents[1] / "cases"
SETTINGS = {name: resolve_algorithm(name) for name in ALGORITHMS}
SETTINGS |= {f"anneal-{name}": Anneal(neighbourhood=name) for name in NEIGHBOURHOODS}

DATA = {
    "discrete": twins.discrete_sample(0, [2, 3, 2, 4, 2, 2, 3, 2, 2], 400),
    "wider": twins.discrete_sample(1, [2, 3] * 11, 200),
    "gaussian": twins.gaussian_sample(0, 9, 150),
}
KNOWLEDGE = {
    "require": [("v005", "v001"), ("v001", "v000"), ("v008", "v000")],
    "forbid": [("v000", "v002"), ("v002", "v000"), ("v001", "v003")],
    "max_parents": 2,
}

# Lee and van Beek (2017), Figure 1, as costs.
FIGURE_1 = {
    "A": {"D": 9.6, "C": 9.9, "E": 10.0, "": 15.4},
    "B": {"CD": 12.1, "C": 12.2, "E": 12.3, "": 14.1},
    "C": {"E": 3.6, "D": 5.2, "AB": 10.9, "A": 11.4, "": 17.0},
    "D": {"E": 3.6, "C": 5.2, "AB": 10.9, "A": 11.4, "": 17.0},
    "E": {"D": 3.7, "A": 4.2, "AB": 11.2, "C": 11.6, "": 17.0},
}


# These stop at a local optimum, or use tests, and so promise no particular score.
CLASSIC = ("dagsmith.search.greedy", "dagsmith.search.independence", "dagsmith.search.hybrid")


def learner(keeps):
    """A fixture of `learn` with each algorithm whose settings it keeps."""

    @pytest.fixture(params=[name for name, settings in SETTINGS.items() if keeps(settings)])
    def fixture(request):
        return functools.partial(dagsmith.learn, algorithm=SETTINGS[request.param])

    return fixture


learn = learner(lambda _: True)
learn_from_start = learner(lambda settings: traits_of(settings).takes_start)
learn_listed = learner(lambda settings: traits_of(settings).takes_listed)
optimise = learner(lambda settings: not settings.__module__.startswith(CLASSIC))


def test_each_algorithm_knows_its_name():
    assert [SETTINGS[name].name for name in ALGORITHMS] == list(ALGORITHMS)


def rescored(kind, graph):
    data = DATA[kind]
    if kind == "gaussian":
        return sum(twins.gaussian_bic(data, node, graph.parents(node)) for node in data)
    return sum(twins.discrete_score("bic", data, node, graph.parents(node)) for node in data)


@pytest.mark.parametrize("kind", DATA)
@pytest.mark.parametrize("knowledge", [{}, KNOWLEDGE], ids=["free", "constrained"])
def test_the_answer_is_an_obedient_dag_with_its_true_score(learn, kind, knowledge):
    if knowledge and learn.keywords["algorithm"].name == "chow-liu":
        with pytest.raises(InputError, match="one parent"):
            learn(DATA[kind], **knowledge)
        knowledge = knowledge | {"require": knowledge["require"][:2]}
    result = learn(DATA[kind], score="bic", **knowledge)
    graph = dagsmith.consistent_extension(result.graph)
    place = {node: place for place, node in enumerate(graph.topological_order())}
    assert graph.nodes == tuple(DATA[kind])
    assert all(place[parent] < place[child] for parent, child in graph.arcs)
    assert set(knowledge.get("require", ())) <= set(graph.arcs)
    assert not set(knowledge.get("forbid", ())) & set(graph.arcs)
    assert max(len(graph.parents(node)) for node in place) <= knowledge.get("max_parents", 99)
    assert result.score == pytest.approx(rescored(kind, graph), abs=1e-6)
    assert result.score > rescored(kind, dagsmith.Graph(place, knowledge.get("require", ())))
    assert result.calls > 0
    seconds, scores, _ = zip(*result.trace, strict=True)
    assert list(seconds) == sorted(seconds) and list(scores) == sorted(scores)
    assert scores[-1] == pytest.approx(result.score, abs=1e-6)


@pytest.mark.parametrize("kind", DATA)
def test_threads_and_the_order_of_rows_and_columns_change_nothing(learn, kind):
    generator, data = np.random.default_rng(0), DATA[kind]
    rows = generator.permutation(len(data["v000"]))
    shuffled = {name: data[name][rows] for name in generator.permutation(list(data)).tolist()}
    first, second = learn(data, seed=3, threads=1), learn(shuffled, seed=3, threads=3)
    assert (first.graph.arcs, first.graph.edges) == (second.graph.arcs, second.graph.edges)
    assert (first.score, first.calls) == (second.score, second.calls)


@pytest.mark.parametrize("kind", DATA)
def test_the_answer_is_no_worse_than_the_start(learn_from_start, kind):
    start = dagsmith.learn(DATA[kind], score="bic")
    assert learn_from_start(DATA[kind], score="bic", start=start).score >= start.score - 1e-7


@pytest.mark.parametrize(
    "case",
    ["t01_constant_columns", "t06_collinear", "t07_more_columns_than_rows", "t20_one_column"],
)
def test_degenerate_tables_end_with_a_finite_score(learn, case):
    result = learn(CASES / f"{case}.csv", max_parents=2)
    assert math.isfinite(result.score)


@pytest.mark.parametrize("gaussian", [False, True])
def test_it_stops_on_time(learn, gaussian):
    data = (
        twins.gaussian_sample(0, 300, 400) if gaussian else twins.discrete_sample(0, [2] * 300, 900)
    )
    clock = Clock()
    result = learn(data, time_limit=0.3)
    # Loose, so that a busy machine passes. The benchmarks hold it to the promised margin.
    assert clock.seconds < 3
    assert result.status in ("time_limit", "finished")
    assert result.bound is None or result.bound >= result.score


def test_the_example_of_lee_and_van_beek_costs_38_9(optimise):
    families = [
        Families.of((-cost, [*map("ABCDE".index, members)]) for members, cost in sets.items())
        for sets in FIGURE_1.values()
    ]
    assert optimise(ScoreTable(tuple(FIGURE_1), tuple(families))).score == pytest.approx(-38.9)


@pytest.mark.parametrize("seed", range(6))
def test_tiny_tables_are_solved_even_without_empty_sets(optimise, seed):
    table = twins.random_table(seed, 1 + seed, empty_sets=seed % 2)
    assert optimise(table).score == pytest.approx(twins.optimum(twins.listed(table.families)))


@pytest.mark.parametrize("seed", range(3))
def test_only_listed_sets_are_used(learn_listed, seed):
    table = twins.random_table(seed, 8, empty_sets=seed > 0)
    if not seed and learn_listed.keywords["algorithm"].name in ("chow-liu", "k2"):
        with pytest.raises(InputError, match="without parents"):
            learn_listed(table)
        return
    result = learn_listed(table)
    chosen = (tuple(map(table.names.index, result.graph.parents(name))) for name in table.names)
    scores = map(dict.get, twins.listed(table.families), chosen, strict=True)
    assert result.score == pytest.approx(sum(scores))


def test_a_table_with_no_acyclic_network_is_reported(optimise):
    with pytest.raises(InputError, match="no acyclic network"):
        optimise(CASES / "s03_no_dag.jkl")


@pytest.mark.parametrize(
    ("case", "options", "score"),
    [
        ("t13_ties.csv", {}, -636.6174),
        ("t14_units.csv", {}, -1705.4244),
        ("t15_xor.csv", {}, -293.1538),
        ("c00_data.csv", {}, -2415.3193),
        ("c00_data.csv", {"forbid": [("C", "D")]}, -2418.2952),
    ],
)
def test_small_cases_reach_their_known_optimum(optimise, case, options, score):
    assert optimise(CASES / case, score="bic", **options).score == pytest.approx(score, abs=1e-4)
