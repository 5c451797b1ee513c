"""Every kind of knowledge, against every DAG."""

from pathlib import Path

import pytest

import dagsmith
from dagsmith import Graph, InputError, Knowledge, consistent_extension
from dagsmith.search.registry import ALGORITHMS
from tests import twins
from tests.every_dag import KINDS, every_dag, obeys, random_statements, ranked, small_table

CASES = Path(__file__).parents[1] / "cases"
ORDER_SEARCHES = ["anneal", "minobs", "asobs", "obs"]


@pytest.mark.parametrize("seed", range(4 * len(KINDS)))
def test_the_final_check_is_the_plain_definition(seed):
    names = tuple("ABCD")
    statements = random_statements(seed, names)
    wanted = [obeys(arcs, names, statements) for arcs in every_dag(names)]
    try:
        known = Knowledge(**statements)
        known.rules(names)
    except InputError:
        assert not any(wanted)
    else:
        assert [not known.breaches(Graph(names, arcs)) for arcs in every_dag(names)] == wanted


@pytest.mark.parametrize("algorithm", ["auto", "ilp"])
@pytest.mark.parametrize("seed", range(5 * len(KINDS)))
def test_the_optimum_under_any_knowledge_is_proved(algorithm, seed):
    columns = small_table(seed)
    statements = random_statements(seed, list(columns))
    if not (scores := list(ranked(columns, statements).values())):
        with pytest.raises(InputError, match=r"contradict|no network"):
            dagsmith.learn(columns, algorithm=algorithm, score="bic", **statements)
        return
    result = dagsmith.learn(columns, algorithm=algorithm, score="bic", **statements)
    assert (result.status, result.score) == ("optimal", pytest.approx(scores[0]))


@pytest.mark.parametrize("algorithm", [name for name in ALGORITHMS if name not in ("auto", "ilp")])
def test_each_algorithm_obeys_each_kind_or_refuses_it_by_name(algorithm):
    for seed, kind in enumerate(KINDS):
        columns = small_table(seed, 6)
        statements = random_statements(seed, list(columns))
        if kind == "ancestor":  # Those drawn contradict each other.
            statements[kind].pop()
        try:
            result = dagsmith.learn(columns, algorithm=algorithm, score="bic", **statements)
        except InputError as error:
            assert algorithm not in ORDER_SEARCHES
            assert f"{algorithm} cannot enforce {kind}" in str(error) or "one parent" in str(error)
        else:
            assert obeys(set(consistent_extension(result.graph).arcs), columns, statements)


@pytest.mark.parametrize("algorithm", ["dp", "astar", "cpbayes", "anneal"])
@pytest.mark.parametrize("kind", ["before", "tiers", "parent_limits"])
def test_orderings_need_no_integer_programme(algorithm, kind):
    for seed in range(3):
        columns = small_table(seed, 7)
        known = {kind: random_statements(KINDS.index(kind), list(columns))[kind]}
        forced = dagsmith.learn(columns, score="bic", max_arcs=99, **known)
        result = dagsmith.learn(columns, score="bic", algorithm=algorithm, **known)
        assert result.score == pytest.approx(forced.score)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_tiers_against_the_data_bind_every_algorithm(algorithm):
    tiers = [["D"], ["C"], ["A", "B", "E"]]
    result = dagsmith.learn(CASES / "c00_data.csv", algorithm=algorithm, score="bic", tiers=tiers)
    assert obeys(set(consistent_extension(result.cpdag).arcs), "ABCDE", {"tiers": tiers})
    if result.status == "optimal":
        assert (result.score, result.cpdag.edges) == (pytest.approx(-2418.2952), (("A", "B"),))


@pytest.mark.parametrize("algorithm", ORDER_SEARCHES)
def test_order_searches_meet_many_ancestors_on_a_wide_table(algorithm):
    columns = twins.discrete_sample(0, [2] * 70, 300)
    names = list(columns)
    known = {
        "ancestor": [(names[node + 7], names[node]) for node in range(0, 60, 4)],
        "adjacent": [(names[1], names[65])],
        "tiers": [names[-3:], names[:3]],
    }
    result = dagsmith.learn(columns, algorithm=algorithm, score="bic", time_limit=1.5, **known)
    assert obeys(set(result.graph.arcs), names, known)


def test_asobs_is_still_good_when_its_networks_go_against_the_order():
    columns = twins.discrete_sample(0, [2] * 14, 400)
    known = {"before": [(f"v{node + 6:03}", f"v{node:03}") for node in range(7)], "score": "bic"}
    best = dagsmith.learn(columns, **known).score
    assert dagsmith.learn(columns, algorithm="asobs", **known).score > 1.02 * best


def test_a_pruned_file_says_that_it_limits_the_proof():
    table = dagsmith.candidate_sets(CASES / "c00_data.csv", score="bic")
    assert "no proof reaches beyond the file" in dagsmith.learn(table, chordal=True).notes[0]
    assert dagsmith.learn(table, polytree=True).notes == ()


def test_the_cost_of_knowledge_is_the_score_given_up():
    options = {"score": "bic", "forbid": [("C", "D")], "knowledge_cost": True}
    result = dagsmith.learn(CASES / "c00_data.csv", **options)
    assert result.score_without_knowledge == pytest.approx(-2415.3193)
    assert result.knowledge_cost == pytest.approx(2.9759, abs=1e-3)


def test_no_path_leads_through_a_constant():
    options = {"ancestor": [("coin", "wet")], "continuous": (), "all_discrete": True}
    graph = dagsmith.learn(CASES / "t01_constant_columns.csv", **options).graph
    assert not {"site", "dose"} & {name for arc in graph.arcs for name in arc}
