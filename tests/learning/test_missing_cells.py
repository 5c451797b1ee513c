from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import dagsmith
from dagsmith.criteria.independence.settings import bind_available, resolve_test
from dagsmith.data.matrix import to_matrix
from tests import twins

CASES = Path(__file__).parents[1] / "cases"
NO_COMPLETE_ROW = CASES / "t08_no_complete_row.csv"


def holed(name, share=0.15):
    frame = pd.read_csv(CASES / name)
    return frame.mask(np.random.default_rng(0).random(frame.shape) < share)


def skeleton(graph):
    return {"".join(sorted(pair)) for pair in (*graph.arcs, *graph.edges)}


@pytest.mark.parametrize("algorithm", ["auto", "hc", "dp", "pc", "mmhc"])
def test_no_row_need_be_complete(algorithm):
    result = dagsmith.learn(NO_COMPLETE_ROW, algorithm=algorithm)
    assert skeleton(result.graph) == {"AB", "BC", "CD"}
    assert (result.status, result.bound, result.algorithm) == ("finished", None, algorithm)
    assert all(bound is None for *_, bound in result.trace)
    assert ("each test used" if algorithm == "pc" else "no proof") in " ".join(result.notes)
    assert dagsmith.fit(result).states("B") == ("hi", "lo")


def test_dropping_every_row_is_an_error():
    with pytest.raises(dagsmith.InputError, match="leaves 0 of 400 rows"):
        dagsmith.learn(NO_COMPLETE_ROW, incomplete="drop")


def test_exact_jobs_point_to_impute():
    with pytest.raises(dagsmith.InputError, match=r"400 missing cells.*impute"):
        dagsmith.enumerate_networks(NO_COMPLETE_ROW, best=3)


@pytest.mark.parametrize("name", ["c00_data.csv", "t14_units.csv"])
def test_structural_em_is_the_same_in_any_order(name):
    frame = holed(name)
    result, turned = dagsmith.learn(frame), dagsmith.learn(frame.iloc[::-1, ::-1], threads=1)
    assert (result.graph.arcs, result.score) == (turned.graph.arcs, turned.score)
    assert result.graph.arcs == dagsmith.learn(CASES / name).graph.arcs
    assert dagsmith.score(frame, result).score == approx(result.score, rel=0.03)


def test_knowledge_and_a_time_limit_hold_through_every_round():
    result = dagsmith.learn(holed("c00_data.csv"), forbid=[("C", "D")], time_limit=0.5)
    assert ("D", "C") in result.graph.arcs
    assert result.status == "time_limit"


@pytest.mark.parametrize(
    ("name", "test"),
    [("c00_data.csv", "g2"), ("c00_data.csv", "x2"), ("t14_units.csv", "cor"),
     ("t14_units.csv", "fisher-z"), ("t14_units.csv", "g2")],
)  # fmt: skip
def test_a_test_takes_the_rows_that_have_its_columns(name, test):
    frame = holed(name)
    matrix = to_matrix(dagsmith.read_table(frame))
    bound = bind_available(resolve_test(test, matrix), matrix)
    for x, y, *given in [(0, 1), (0, 3, 2), (1, 3, 0, 2), (0, 1)]:
        first, second, *rest = names = [matrix.names[each] for each in (x, y, *given)]
        expected = dagsmith.independence_test(frame[names].dropna(), first, second, rest, test=test)
        assert bound.verdict(x, y, given).p_value == approx(expected.p_value)
        found = dagsmith.independence_test(frame, first, second, rest, test=test)
        assert found.p_value == approx(expected.p_value)


@pytest.mark.parametrize("rows", [30, 400])
def test_available_cases_agree_whether_or_not_the_table_of_counts_is_dense(rows):
    columns = twins.discrete_sample(0, [2, 3, 4, 3, 2], rows)
    whole = pd.DataFrame(columns).astype(str)
    frame = whole.mask(np.random.default_rng(0).random(whole.shape) < 0.1)
    table = dagsmith.read_table(frame)
    bound = bind_available(resolve_test("g2", matrix := to_matrix(table)), matrix)
    for x, y, *given in permutations(range(5), 4):
        for some in (given, given[:1], []):
            kept = matrix.available([x, y, *some])
            expected = resolve_test("g2", kept).bind(kept).verdict(0, 1, range(2, 2 + len(some)))
            found = bound.verdict(x, y, some)
            assert (found.statistic, found.df) == (
                approx(expected.statistic, abs=1e-9),
                expected.df,
            )
