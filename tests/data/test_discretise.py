from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dagsmith
from dagsmith.data.discretise import METHODS, Discretiser

CASES = Path(__file__).parents[1] / "cases"


def cut(columns, method, bins):
    return Discretiser(method, bins).apply(dagsmith.read_table(columns, continuous=["x"]))


def test_equal_counts_and_widths():
    squares = {"x": np.arange(101.0) ** 2}
    assert np.bincount(cut(squares, "quantile", 4)["x"].values).tolist() == [25, 25, 25, 26]
    assert cut(squares, "width", 4)["x"].states == (
        "<=2500", "(2500, 5000]", "(5000, 7500]", ">7500",
    )  # fmt: skip


def test_cuts_go_where_the_dependence_is():
    x = np.random.default_rng(0).permutation(1000) / 10
    column = cut({"x": x, "ill": (x >= 80) & (x < 90)}, "hartemink", 3)["x"]
    assert column.bins.cuts == (79.9, 89.9)


def test_a_column_of_mostly_zeros(tmp_path):
    data = CASES / "t19_mostly_zero.csv"
    result = dagsmith.learn(data, discretise="quantile", bins=4)
    counts = np.bincount(result.data["spend"].values + 1)
    assert counts[:2].tolist() == [2, 160] and len(counts) == 5 and counts.all()
    assert any("'spend' into 4" in note for note in result.notes)
    dagsmith.write(result, tmp_path / "result.json")
    dagsmith.write(dagsmith.fit(tmp_path / "result.json", data), tmp_path / "network.bif")
    network = dagsmith.read_network(tmp_path / "network.bif")
    assert network["spend"].bins == result.bins["spend"]
    for value, end in ((-5, 0), (1e12, -1)):
        assert network.query(given={"spend": value}).given["spend"] == network.states("spend")[end]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.integers(-5, 5) | st.integers(-999, 999), min_size=2).filter(
        lambda x: len({*x}) > 1
    ),
    st.sampled_from(METHODS),
    st.integers(2, 6),
)
def test_no_bin_is_empty_and_units_change_nothing(numbers, method, bins):
    x = np.array(numbers, float)
    codes, in_other_units = (cut({"x": each}, method, bins)["x"] for each in (x, 1.8 * x + 32))
    assert 2 <= len(codes.states) <= bins
    assert np.bincount(codes.values, minlength=len(codes.states)).all()
    assert (np.diff(codes.values[np.argsort(x)]) >= 0).all()
    assert codes.values.tolist() == in_other_units.values.tolist()


@pytest.mark.parametrize("width", [5, 40])
def test_the_order_of_rows_and_columns_changes_no_cut(width):
    numbers = np.random.default_rng(0).normal(size=(width, 200)).cumsum(axis=0)
    columns = dict(zip(["x", *map(str, range(1, width))], numbers, strict=True))
    turned = {name: columns[name][::-1] for name in reversed(columns)}
    assert cut(columns, None, 3).bins == cut(turned, None, 3).bins
