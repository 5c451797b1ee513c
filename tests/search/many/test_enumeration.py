import itertools
import json
import math
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import dagsmith
from dagsmith import ArcProbabilities, InputError, enumerate_networks
from dagsmith.search.many import bounds, collectors
from tests import twins
from tests.every_dag import KINDS, random_statements, ranked, small_table

CASES = Path(__file__).parents[2] / "cases"


def class_of(arcs):
    return frozenset(map(frozenset, arcs)), frozenset(twins.v_structures(arcs))


def as_dict(networks):
    found = {frozenset(each.arcs): each.score for each in networks}
    assert len(found) == len(networks)
    return found


def assert_agrees(columns, statements):
    every = ranked(columns, statements)
    if not every:
        with pytest.raises(InputError):
            enumerate_networks(columns, best=3, score="bic", **statements)
        return
    top, options = max(every.values()), {"score": "bic", **statements}
    near = {arcs: score for arcs, score in every.items() if score >= top - 9}
    found = enumerate_networks(columns, within=math.exp(9), **options)
    assert (as_dict(found), found.complete) == (pytest.approx(near), True)
    found = enumerate_networks(columns, best=40, **options)
    assert [each.score for each in found] == pytest.approx(list(every.values())[:40])
    classes = {class_of(arcs): score for arcs, score in reversed(every.items())}
    found = enumerate_networks(columns, best=7, mec=True, **options)
    assert [each.score for each in found] == pytest.approx(sorted(classes.values())[::-1][:7])
    members = Counter(map(class_of, every))
    assert all(each.members == members[class_of(set(each.arcs))] for each in found)


@pytest.mark.parametrize("seed", range(3 * len(KINDS)))
def test_lists_agree_with_every_dag(seed):
    columns = small_table(seed)
    assert_agrees(columns, random_statements(seed, list(columns)))


@pytest.mark.parametrize("seed", [2, 4, 5, 8, 9, 10, 13, 14])
def test_the_integer_programme_lists_the_same(seed, monkeypatch):
    monkeypatch.setattr(collectors, "_FREE_REJECTIONS", 0)
    columns = small_table(seed)
    assert_agrees(columns, random_statements(seed, list(columns)))


@pytest.mark.parametrize("seed", [0, 1, 6, 11, 12])
def test_branch_and_cut_lists_the_same(seed, monkeypatch):
    monkeypatch.setattr(collectors, "_FREE_STEPS", 0)
    columns = small_table(seed)
    assert_agrees(columns, random_statements(seed, list(columns)))


@pytest.mark.parametrize("seed", range(6))
def test_bounds_from_several_groups_lose_no_network(seed, monkeypatch):
    source = twins.random_table(seed, 9, empty_sets=seed > 1) if seed < 4 else small_table(seed, 9)
    whole = as_dict(enumerate_networks(source, within=60))
    monkeypatch.setattr(bounds, "_LARGEST_ALONE", 1)
    monkeypatch.setattr(bounds, "_LARGEST_AMONG_OTHERS", 3)
    assert as_dict(enumerate_networks(source, within=60)) == pytest.approx(whole)


@pytest.mark.parametrize("score", ["bic", "bdeu", "k2"])
def test_all_dags_and_classes_of_five_nodes_are_counted(score):
    columns = small_table(0, 5)
    found = enumerate_networks(columns, best=10**5, mec=True, score=score)
    assert (len(found), found.dags, found.complete) == (8782, 29281, True)
    scores = np.array([each.score for each in enumerate_networks(columns, best=10**5, score=score)])
    for ratio in (1, 1.01, 1.05):
        wanted = (scores >= scores[0] - (ratio - 1) * abs(scores[0]) - 1e-7).sum()
        assert len(enumerate_networks(columns, ratio=ratio, score=score)) == wanted


def test_a_cap_gives_the_best_and_says_that_it_is_partial():
    columns = small_table(1, 7)
    whole = enumerate_networks(columns, within=1e4)
    capped = enumerate_networks(columns, within=1e4, max_count=10)
    assert (len(capped), capped.complete, whole.complete) == (10, False, True)
    assert [each.score for each in capped] == pytest.approx([each.score for each in whole[:10]])
    assert enumerate_networks(columns, within=1e4, max_count=len(whole)).complete


def test_a_time_limit_gives_a_list_without_holes():
    columns = twins.discrete_sample(0, [2] * 13, 40)
    found = enumerate_networks(columns, within=1e60, score="bic", max_parents=3, time_limit=0.8)
    assert (found.status, found.complete) == ("time_limit", False)
    best = enumerate_networks(columns, best=len(found), score="bic", max_parents=3)
    assert found[-1].score == pytest.approx(best[-1].score)


def test_without_a_proof_the_list_is_of_nearby_networks():
    columns = twins.gaussian_sample(0, 70, 200)
    found = enumerate_networks(columns, best=20, score="bic")
    assert (len(as_dict(found)), found.complete) == (20, False)
    assert found[-1].score == pytest.approx(dagsmith.score(columns, found[-1], score="bic").score)


@pytest.mark.parametrize("mec", [False, True])
def test_averages_over_the_list(mec):
    every = ranked(small_table(3), {})
    weights = np.exp(np.array(list(every.values())) - max(every.values()))
    found = enumerate_networks(small_table(3), best=999, mec=mec, score="bic")
    assert sum(each.weight for each in found) == pytest.approx(1)
    for arc in itertools.permutations(found.nodes, 2):
        share = weights[[arc in arcs for arcs in every]].sum() / weights.sum()
        assert found.probabilities.arcs[arc] == pytest.approx(share)


@pytest.mark.parametrize("kind", [None, "require", "forbid", "before", "tiers", "parent_limits"])
def test_exact_posteriors_count_a_dag_once_for_each_of_its_orders(kind):
    columns = small_table(KINDS.index(kind or "adjacent"))
    known = random_statements(KINDS.index(kind), list(columns)) if kind else {}
    chains = [list(itertools.product(*pair)) for pair in itertools.pairwise(known.get("tiers", []))]
    before = {*known.get("before", []), *itertools.chain(*chains)}
    orders = [set(itertools.combinations(order, 2)) for order in itertools.permutations(columns)]
    every = ranked(columns, known)
    top = max(every.values())
    weights = {
        arcs: math.exp(score - top) * sum(arcs | before <= order for order in orders)
        for arcs, score in every.items()
    }
    found = dagsmith.arc_posteriors(columns, score="bic", **known).arcs
    for arc in itertools.permutations(columns, 2):
        share = sum(weights[arcs] for arcs in weights if arc in arcs) / sum(weights.values())
        assert found.get(arc, 0) == pytest.approx(share, abs=1e-11)


def test_the_consensus_leaves_out_the_arc_that_closes_a_cycle():
    dags = json.loads((CASES / "g04_average_has_cycle.json").read_text())["dags"]
    arcs = {arc: n / 10 for arc, n in Counter(tuple(arc) for dag in dags for arc in dag).items()}
    consensus = ArcProbabilities(tuple("ABC"), arcs, "").consensus()
    assert (consensus.graph.arcs, consensus.left_out) == ((("A", "B"), ("B", "C")), (("C", "A"),))
    assert "0.70" in consensus._repr_svg_()


def test_the_consensus_keeps_to_the_knowledge():
    found = enumerate_networks(small_table(1, 6), best=200, polytree=True).probabilities
    consensus = found.consensus(threshold=0)
    assert consensus.left_out and not dagsmith.Knowledge(polytree=True).breaches(consensus.graph)


def test_a_written_list_reads_back(tmp_path):
    found = enumerate_networks(CASES / "t09_awkward_names.csv", best=5000)
    dagsmith.write(found, tmp_path / "list.json")
    written = json.loads((tmp_path / "list.json").read_text())
    assert (written["count"], written["complete"]) == (5000, True)
    assert [[*map(tuple, each["arcs"])] for each in written["networks"]] == [
        [*n.arcs] for n in found
    ]


@pytest.mark.parametrize(
    "options", [{}, {"best": 1, "within": 2}, {"best": 0}, {"within": 0.5}, {"ratio": math.nan}]
)
def test_the_request_must_make_sense(options):
    with pytest.raises(InputError):
        enumerate_networks(CASES / "c00_data.csv", **options)
