import math
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pytest

import dagsmith
from dagsmith import G2, InputError, MatchingTest, independence_test
from dagsmith.criteria.independence.tails import log_chi_square_tail, log_correlation_tail
from tests import twins

CASES = Path(__file__).parents[1] / "cases"


def by_strata(columns, x, y, given):
    """G², X² and the adjusted degrees of freedom."""
    strata = defaultdict(Counter)
    for one, other, *stratum in zip(*(columns[name] for name in (x, y, *given)), strict=True):
        strata[tuple(stratum)][one, other] += 1
    g2 = x2 = df = 0
    for table in strata.values():
        xs, ys = (Counter(cell[side] for cell in table.elements()) for side in (0, 1))
        df += (len(xs) - 1) * (len(ys) - 1)
        for one in xs:
            for other in ys:
                seen, expected = table[one, other], xs[one] * ys[other] / table.total()
                g2 += 2 * seen * math.log(seen / expected) if seen else 0
                x2 += (seen - expected) ** 2 / expected
    return g2, x2, df


@pytest.mark.parametrize(
    ("arities", "rows"),
    [
        ([2, 3], 50),
        ([2, 3, 2, 4], 3000),
        ([7, 9, 6, 2], 5000),
        ([30, 27, 2], 9000),
        ([3, 30, 26, 5], 300),
        ([2] * 14, 400),
    ],
)
def test_each_way_of_counting_agrees_with_the_formulas(arities, rows):
    columns = twins.discrete_sample(len(arities), arities, rows)
    table = dagsmith.read_table(columns, all_discrete=True)
    x, y, *given = columns
    arities = [len(column.states) for column in table.variables]
    g2, x2, adjusted = by_strata(columns, x, y, given)
    nominal = (arities[0] - 1) * (arities[1] - 1) * math.prod(arities[2:])
    for name, statistic in (("g2", g2), ("x2", x2)):
        found = independence_test(table, x, y, given, test=name)
        assert (found.statistic, found.df) == (pytest.approx(statistic, abs=1e-8), nominal)
        found = independence_test(table, y, x, given, test=f"{name}-adf")
        if rows < 5 * math.prod(arities):
            assert (found.p_value, found.independent) == (1, True)
        else:
            assert (found.statistic, found.df) == (pytest.approx(statistic, abs=1e-8), adjusted)


@pytest.mark.parametrize("count", range(4))
def test_gaussian_statistics_follow_from_the_partial_correlation(count):
    columns = twins.gaussian_sample(count, 2 + count, 40)
    x, y, *given = columns
    precision = np.linalg.inv(np.cov(list(columns.values())))
    r = -precision[0, 1] / math.sqrt(precision[0, 0] * precision[1, 1])
    z = math.atanh(r) * math.sqrt(37 - count)
    cor, fisher, g2 = (
        independence_test(columns, x, y, given, test=name) for name in ("cor", "fisher-z", "g2")
    )
    assert (cor.statistic, cor.df) == (pytest.approx(r), 38 - count)
    assert (fisher.statistic, fisher.p_value) == pytest.approx((z, math.erfc(abs(z) / 2**0.5)))
    assert (g2.statistic, g2.df) == (pytest.approx(-40 * math.log(1 - r * r)), 1)


@pytest.mark.parametrize("df", [2, 4, 30, 2000])
@pytest.mark.parametrize("share", [0.01, 0.9, 1.1, 3, 1000])
def test_the_chi_square_tail_is_a_poisson_sum(df, share):
    mean = df * share / 2
    terms = [count * math.log(mean) - mean - math.lgamma(count + 1) for count in range(df // 2)]
    expected = np.logaddexp.reduce(terms)
    assert log_chi_square_tail(2 * mean, df) == pytest.approx(expected, rel=1e-9, abs=1e-11)


@pytest.mark.parametrize("r", [1e-4, 0.3, 0.8, 0.999999])
def test_students_tail_has_its_closed_forms(r):
    assert math.exp(log_correlation_tail(r * r, 1)) == pytest.approx(2 * math.acos(r) / math.pi)
    assert math.exp(log_correlation_tail(r * r, 2)) == pytest.approx(1 - r)
    assert math.exp(log_correlation_tail(r * r, 4)) == pytest.approx((1 - r) ** 2 * (2 + r) / 2)


def test_matching_tests_are_differences_of_scores():
    columns = twins.discrete_sample(0, [2, 3, 2, 3], 300)
    x, y, *given = columns
    for test, score, iss in [
        ("bic", "bic", None),
        ("bayes-factor", "bdeu", 7),
        (MatchingTest("k2"), "k2", None),
    ]:
        larger, smaller = (
            twins.discrete_score(score, columns, x, parents, iss)
            for parents in ([y, *given], given)
        )
        found = independence_test(columns, x, y, given, test=test, iss=iss)
        assert found.statistic == pytest.approx(larger - smaller)
        assert (found.p_value, found.independent) == (None, larger < smaller)


@pytest.mark.parametrize(("test", "df"), [("g2", 2), ("x2", 2), ("g2-adf", 0), ("x2-adf", 0)])
def test_a_variable_that_the_given_one_fixes_is_independent(test, df):
    found = independence_test(CASES / "t12_zero_df.csv", "X", "Y", "Z", test=test)
    assert (found.statistic, found.df, found.p_value, found.independent) == (0, df, 1, True)


@pytest.mark.parametrize("test", ["cor", "fisher-z", "g2", "bic", "bayes-factor"])
def test_singular_and_tiny_tables_give_finite_figures(test):
    wide = dagsmith.read_table(CASES / "t07_more_columns_than_rows.csv")
    names = [column.name for column in wide.variables]
    for data, *question in [
        (CASES / "t06_collinear.csv", "x", "x_copy", []),
        (CASES / "t06_collinear.csv", "x", "z", ["x_f", "x_copy"]),
        (CASES / "t06_collinear.csv", "z", "total", ["x", "y"]),
        *((wide, names[0], names[1], names[2:count]) for count in (11, 12, 13, 30)),
    ]:
        found = independence_test(data, *question, test=test)
        assert math.isfinite(found.statistic)
        assert found.p_value is None or 0 <= found.p_value <= 1


def test_only_the_columns_named_need_be_of_one_kind():
    columns = twins.discrete_sample(0, [2, 2], 200) | {"height": np.linspace(1, 2, 200) ** 2}
    assert not independence_test(columns, "v000", "v001").independent


@pytest.mark.parametrize(
    ("question", "options", "message"),
    [
        (("A", "b"), {}, "did you mean 'B'"),
        (("A", "B", "A"), {}, "more than one"),
        (("A", "B"), {"test": "cor"}, "is for continuous columns"),
        (("A", "B"), {"test": "fisher"}, "did you mean 'fisher-z'"),
        (("A", "B"), {"alpha": 5}, "between 0 and 1"),
        (("A", "B"), {"test": "bic", "alpha": 0.1}, "alpha does not apply"),
        (("A", "B"), {"test": G2}, "a test is a name"),
        (("A", "B"), {"test": lambda *_: math.nan}, "is nan"),
    ],
)
def test_bad_questions_are_refused(question, options, message):
    with pytest.raises(InputError, match=message):
        independence_test(CASES / "c00_data.csv", *question, **options)
