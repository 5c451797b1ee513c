import math

import numpy as np
import pytest

from dagsmith.candidates import complete, growth
from dagsmith.candidates.build import build_table
from dagsmith.candidates.lattice import ascent
from dagsmith.criteria.scorer import local_score
from dagsmith.criteria.scores import BIC, SCORES
from dagsmith.data.matrix import Matrix
from dagsmith.knowledge.rules import ParentRules
from dagsmith.runtime.run import Run
from dagsmith.runtime.steps import outcome
from tests.twins import discrete_matrix, gaussian_sample, listed, no_rules, subsets


def unbeaten_by_brute_force(criterion, rules, child):
    optional = np.flatnonzero(rules.optional_parents(child)).tolist()
    required = rules.required[child]
    room = rules.parent_limit - len(required)
    scores = {s: local_score(criterion, child, s + required) for s in subsets(optional, room)}
    return {
        tuple(sorted(members + required)): score
        for members, score in scores.items()
        if all(score > scores[other] + 1e-9 for other in subsets(members, len(members) - 1))
    }


def random_rules(seed, size):
    generator = np.random.default_rng(seed)
    required = [
        tuple(p for p in range(child) if generator.random() < 0.1)[:2] for child in range(size)
    ]
    forbidden = [
        tuple(p for p in range(size) if p not in required[child] and generator.random() < 0.15)
        for child in range(size)
    ]
    return ParentRules(tuple(required), tuple(forbidden), [None, 2, 4][seed % 3])


def assert_complete(criterion, rules):
    table, is_complete = build_table(criterion, rules, Run(threads=2))
    assert is_complete
    for child, sets in enumerate(listed(table)):
        assert sets == pytest.approx(unbeaten_by_brute_force(criterion, rules, child), abs=1e-8)


@pytest.mark.parametrize("name", ["bic", "aic", "loglik", "bdeu", "k2"])
@pytest.mark.parametrize("seed", range(8))
def test_pruning_loses_no_discrete_set(name, seed):
    arities = np.random.default_rng(seed).choice([1, 2, 2, 2, 2, 3, 4], 8).tolist()
    matrix = discrete_matrix(seed, arities, [12, 60, 500, 3000][seed % 4])
    criterion = SCORES[name](edge_penalty=seed % 2).bind(matrix)
    assert_complete(criterion, random_rules(seed, 8) if seed > 1 else no_rules(8))


@pytest.mark.parametrize("name", ["bic", "aic", "bdeu"])
@pytest.mark.parametrize("arities", [[2, 30, 3, 2, 26, 2], [7, 9, 8, 6, 9, 7], [2] * 12])
def test_listing_all_nodes_at_once_agrees_with_one_at_a_time(name, arities):
    criterion = SCORES[name]().bind(discrete_matrix(1, arities, 2500))
    rules, run = no_rules(len(arities)), Run()
    together, _ = outcome(ascent.list_together(criterion, rules, math.inf, run))
    for child, found in enumerate(together):
        alone = complete.enumerate_sets(criterion, rules, child, run.stop_flag, math.inf)
        assert listed([found.families])[0] == pytest.approx(listed([alone.families])[0], abs=1e-8)


@pytest.mark.parametrize("name", ["bic", "bge"])
@pytest.mark.parametrize("seed", range(3))
def test_pruning_loses_no_gaussian_set(name, seed):
    columns = gaussian_sample(seed, 7, 60)
    matrix = Matrix(tuple(columns), "continuous", np.array([*columns.values()]), np.zeros(7, "i4"))
    assert_complete(SCORES[name]().bind(matrix), random_rules(seed, 7))


@pytest.mark.parametrize("shortlisted", [False, True])
def test_a_budgeted_table_is_rightly_scored_and_obeys_the_rules(shortlisted, monkeypatch):
    if shortlisted:
        monkeypatch.setattr(growth, "_LONGEST_PASS_NANOSECONDS", 0)
        monkeypatch.setattr(growth, "_SHORTEST_LIST", 16)
    criterion, rules = BIC().bind(discrete_matrix(0, [2, 3] * 70, 400)), random_rules(2, 140)
    table, is_complete = build_table(criterion, rules, Run(), budget=10)
    assert not is_complete
    assert sum(len(families.scores) for families in table) > 2 * 140
    for child, sets in enumerate(listed(table)):
        assert rules.required[child] in sets
        for members, score in sets.items():
            assert score == pytest.approx(local_score(criterion, child, members))
            assert set(rules.required[child]) <= set(members) and len(members) <= 4
            assert not {child, *rules.forbidden[child]} & set(members)


def test_too_many_open_sets_give_a_budgeted_table(monkeypatch):
    monkeypatch.setattr(complete, "MOST_OPEN_SETS", 300)
    monkeypatch.setattr(ascent, "_MOST_BYTES", 10_000)
    criterion = BIC().bind(discrete_matrix(0, [2] * 30, 400))
    table, is_complete = build_table(criterion, no_rules(30), Run())
    assert not is_complete
    assert all(() in sets for sets in listed(table))
