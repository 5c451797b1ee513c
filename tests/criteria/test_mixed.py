import math
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import dagsmith
from dagsmith.criteria.scorer import extension_pass, focus_on, local_score
from dagsmith.data.matrix import to_matrix

CASES = Path(__file__).parents[1] / "cases"


@pytest.fixture(scope="module")
def frame():
    generator, rows = np.random.default_rng(0), 600
    a, b = generator.integers(2, size=rows), generator.integers(3, size=rows)
    x = generator.normal(a * 2.0)
    y = 1e6 + 1e3 * generator.normal(x * (b - 1))
    return pd.DataFrame({"a": a, "b": b, "x": x, "y": y, "z": generator.normal(size=rows)})


def obvious_fit(frame, child, parents):
    """The log-likelihood and the number of parameters."""
    discrete = [name for name in parents if name in "ab"]
    continuous = [name for name in parents if name not in discrete]
    groups = [part for _, part in frame.groupby(discrete)] if discrete else [frame]
    if child in "ab":
        counts = [part[child].value_counts() for part in groups]
        fit = sum((each * np.log(each / each.sum())).sum() for each in counts)
        return -math.inf if continuous else fit, len(groups) * (frame[child].nunique() - 1)
    fit = 0
    for part in groups:
        design = np.column_stack([np.ones(len(part)), part[continuous] - part[continuous].mean()])
        squares = np.linalg.lstsq(design, part[child])[1][0]
        fit -= len(part) / 2 * (math.log(2 * math.pi * squares / len(part)) + 1)
    return fit, len(groups) * (len(continuous) + 2)


def test_every_family_and_extension_scores_as_the_formula_says(frame):
    names, out = list(frame), np.zeros(5)
    criterion = dagsmith.BIC().bind(to_matrix(dagsmith.read_table(frame)))
    focus_on(criterion.scorers.get(), np.arange(5, dtype=np.int32))
    for child in range(5):
        others = [node for node in range(5) if node != child]
        for parents in (each for size in range(5) for each in combinations(others, size)):
            fit, count = obvious_fit(frame, names[child], [names[each] for each in parents])
            expected = fit - count * math.log(len(frame)) / 2
            assert local_score(criterion, child, parents) == approx(expected, abs=1e-6)
            if parents:
                extension_pass(criterion.scorers.get(), child, np.int32(parents[1:]), out)
                assert out[parents[0]] == approx(expected, abs=1e-6)


@pytest.mark.parametrize(("x", "y", "given"), [("y", "b", "x"), ("a", "z", "bx"), ("x", "z", "ab")])
def test_the_likelihood_ratio(frame, x, y, given):
    child, other = (y, x) if x in "ab" else (x, y)
    (small, few), (large, many) = (obvious_fit(frame, child, [*given, *e]) for e in ("", other))
    verdict = dagsmith.independence_test(frame, x, y, list(given))
    assert (verdict.statistic, verdict.df) == approx((2 * (large - small), many - few))


def test_two_categories_given_a_number(frame):
    assert dagsmith.independence_test(frame, "a", "b", "z").independent
    assert not dagsmith.independence_test(frame, "a", "b", ["x", "y"]).independent


@pytest.mark.parametrize("algorithm", ["auto", "anneal", "tabu", "ges", "mmhc"])
def test_the_true_network_is_found_and_numbers_never_cause_categories(frame, algorithm):
    result = dagsmith.learn(frame, score="bic-cg", algorithm=algorithm)
    assert not [arc for arc in result.graph.arcs if arc[0] in "xyz" and arc[1] in "ab"]
    assert ("a", "x") in result.cpdag.arcs
    if algorithm in ("auto", "anneal"):
        assert result.cpdag.arcs == (("a", "x"), ("b", "y"), ("x", "y"))
    assert not result.bins and not dagsmith.fit(result).is_discrete


def test_by_default_a_number_can_cause_a_category():
    generator = np.random.default_rng(0)
    age, smoker = generator.uniform(20, 80, 3000), generator.random(3000) < 0.4
    ill = generator.random(3000) < 0.05 + 0.5 * (age > 60) + 0.3 * smoker
    data = {"age": age, "smoker": smoker, "ill": ill}
    result = dagsmith.learn(data)
    assert result.cpdag.arcs == (("age", "ill"), ("smoker", "ill"))
    for network in (dagsmith.fit(result), dagsmith.fit(result.graph, data)):
        assert network.query("ill", {"age": 75, "smoker": False})["ill"]["True"] == approx(
            0.55, 0.2
        )
    with pytest.raises(dagsmith.InputError, match="'age' cannot be a parent of the discrete 'ill'"):
        dagsmith.learn(data, score="bic", require=[("age", "ill")])


def test_rare_and_flat_groups_are_kept_and_named():
    result = dagsmith.learn(CASES / "t18_mixed_rare_group.csv", score="bic")
    assert math.isfinite(result.score) and ("group", "y") in result.graph.arcs
    assert "(group=c)" in " ".join(result.notes) and "(group=d)" in " ".join(result.notes)
