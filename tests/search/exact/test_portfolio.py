"""Proofs as users see them."""

from pathlib import Path

import numpy as np
import pytest

import dagsmith
from dagsmith import Ilp, InputError
from dagsmith.candidates.table import Families, ScoreTable
from dagsmith.search.problem import Incumbent
from tests import twins
from tests.search.exact.instances import table

CASES = Path(__file__).parents[2] / "cases"
EXACT = ["auto", "dp", "astar", "cpbayes", "ilp"]


def named(families):
    return ScoreTable(tuple(f"v{node:03}" for node in range(len(families))), tuple(families))


def brute_force(data, score, most=None, require=(), forbid=()):
    names = list(data)

    def family(child, parents):
        members = [names[parent] for parent in parents]
        if score == "gaussian":
            return twins.gaussian_bic(data, child, members)
        return twins.discrete_score(score, data, child, members)

    def is_allowed(child, parents):
        arcs = {(names[parent], child) for parent in parents}
        return {arc for arc in require if arc[1] == child} <= arcs and not arcs & set(forbid)

    sets = []
    for node, child in enumerate(names):
        every = twins.subsets([other for other in range(len(names)) if other != node], most)
        sets.append({each: family(child, each) for each in every if is_allowed(child, each)})
    return twins.optimum(sets)


@pytest.mark.parametrize("algorithm", EXACT)
def test_sparse_tables_that_fall_into_components(algorithm):
    for seed in range(30):
        sparse = twins.random_table(seed, 10, sets=2, most_parents=2, empty_sets=seed % 3)
        result, optimum = (
            dagsmith.learn(sparse, algorithm=algorithm),
            twins.optimum(twins.listed(sparse.families)),
        )
        assert (result.status, result.bound) == ("optimal", result.score)
        assert result.score == pytest.approx(optimum)
        assert all(bound is None or bound >= optimum - 1e-9 for *_, bound in result.trace)


@pytest.mark.parametrize("algorithm", EXACT)
@pytest.mark.parametrize("score", ["bic", "bdeu", "k2", "gaussian"])
@pytest.mark.parametrize(
    "knowledge", [{}, {"require": [("v005", "v000")], "forbid": [("v000", "v001")]}]
)
def test_from_data_the_claim_holds_within_the_reported_limit(algorithm, score, knowledge):
    is_gaussian = score == "gaussian"
    data = twins.gaussian_sample(1, 6, 40) if is_gaussian else twins.discrete_sample(1, [2] * 6, 90)
    result = dagsmith.learn(
        data, algorithm=algorithm, score="bic" if is_gaussian else score, **knowledge
    )
    assert result.status == "optimal"
    assert result.score == pytest.approx(brute_force(data, score, result.max_parents, **knowledge))


def test_pricing_creates_fewer_sets_and_proves_the_same():
    data, options = twins.discrete_sample(2, [2, 3] * 8, 100), {"score": "bdeu", "max_parents": 4}
    priced = dagsmith.learn(data, algorithm="ilp", **options)
    assert (priced.status, priced.max_parents) == ("optimal", 4)
    assert priced.score == pytest.approx(dagsmith.learn(data, algorithm="dp", **options).score)
    assert 0 < priced.details["parent_sets"] < dagsmith.candidate_sets(data, **options).count


def test_pricing_finds_parents_that_are_useless_apart():
    bits = np.random.default_rng(0).integers(2, size=(7, 400))
    data = {f"v{node}": column for node, column in enumerate(bits)} | {"y": bits[:4].sum(0) % 2}
    wanted = dagsmith.learn(data, algorithm="dp", score="bic", max_parents=4)
    assert len(wanted.graph.arcs) >= 4
    priced = dagsmith.learn(data, algorithm="ilp", score="bic", max_parents=4)
    assert priced.score == pytest.approx(wanted.score)


def test_with_no_limit_a_proof_reports_the_one_it_used():
    result = dagsmith.learn(twins.discrete_sample(0, [2] * 34, 300), score="bdeu")
    assert result.status == "optimal"
    assert max(len(result.graph.parents(node)) for node in result.graph.nodes) <= result.max_parents


def test_a_bound_lapses_when_the_incumbent_outgrows_its_limit():
    best = Incumbent()
    best.offer(-10, ((), (0,), ()))
    best.claim(1, -5)
    best.offer(-8, ((), (0,), (1,)))
    assert (best.bound, best.max_parents) == (-5, 1)
    best.offer(-4, ((), (0,), (0, 1)))
    assert (best.bound, best.max_parents) == (None, None)
    assert {entry.bound for entry in best.trace} == {None}


@pytest.mark.parametrize("algorithm", EXACT)
def test_out_of_time_there_is_still_a_valid_bound(algorithm):
    hard = twins.random_table(2, 60, sets=400, most_parents=4)
    result = dagsmith.learn(hard, algorithm=algorithm, time_limit=0.5)
    assert result.status in ("time_limit", "memory_limit")
    assert dagsmith.learn(hard, algorithm="anneal").score <= result.bound
    assert result.bound <= sum(families.scores.max() for families in hard.families) + 1e-9
    assert "gap" in dagsmith.summarise(result)


@pytest.mark.parametrize("algorithm", ["dp", "astar"])
def test_a_memory_limit_ends_the_search_with_a_network(algorithm):
    hard = twins.random_table(2, 45, sets=300, most_parents=4)
    result = dagsmith.learn(hard, algorithm=algorithm, memory_limit="1M")
    assert result.status == "memory_limit"
    assert result.graph.arcs and result.score < result.bound


@pytest.mark.parametrize("algorithm", EXACT)
def test_the_best_sets_may_form_a_cycle(algorithm):
    result = dagsmith.learn(CASES / "s01_best_parents_cycle.jkl", algorithm=algorithm)
    assert (result.status, result.score) == ("optimal", -19)


@pytest.mark.parametrize("algorithm", EXACT)
def test_a_large_table_with_no_acyclic_network_is_reported(algorithm):
    ring = [Families.of([(0, [(v + 1) % 30]), (-1, [(v + 2) % 30])]) for v in range(30)]
    with pytest.raises(InputError, match="no acyclic network"):
        dagsmith.learn(named(ring), algorithm=algorithm)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"limits/node": 1}, "did you mean 'limits/nodes'"),
        ({"limits/nodes": "many"}, "cannot be 'many'"),
        ({"numerics/feastol": 0.1}, "the proof rests on it"),
    ],
)
def test_unsuitable_solver_parameters_are_refused(parameters, message):
    with pytest.raises(InputError, match=message):
        dagsmith.learn(named(table(0)), algorithm=Ilp(parameters))


def test_a_solver_limit_gives_a_bound_and_no_proof():
    hard = twins.random_table(2, 30, sets=150, most_parents=4)
    result = dagsmith.learn(hard, algorithm=Ilp({"limits/nodes": "1"}))
    assert result.status == "finished" and result.score < result.bound
