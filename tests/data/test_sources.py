import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from dagsmith.data.read import read_table
from dagsmith.runtime.errors import InputError
from tests.data.reading import CASES, by_name, content, kinds

COLUMNS = {
    "text": ["b", "a", None, "NA"] * 5,
    "flag": [True, False, None, True] * 5,
    "code": [10, 9, None, 9] * 5,
    "size": [row / 4 for row in range(19)] + [None],
}


@pytest.mark.parametrize(
    "make",
    [
        dict,
        pd.DataFrame,
        pl.DataFrame,
        pa.table,
        lambda columns: pd.DataFrame(columns).convert_dtypes(),
        lambda columns: pd.DataFrame(columns, dtype=object),
        lambda columns: {name: pl.Series(cells) for name, cells in columns.items()},
    ],
)
def test_every_source_reads_like_a_file(read_csv, make):
    table, file = read_table(make(COLUMNS)), read_csv(pd.DataFrame(COLUMNS).to_csv(index=False))
    assert content(table)[:3] == content(file)[:3]
    np.testing.assert_array_equal(table.columns[3].values, file.columns[3].values)


def test_parquet(tmp_path):
    pl.DataFrame(COLUMNS).write_parquet(tmp_path / "a.parquet")
    assert content(read_table(tmp_path / "a.parquet")) == content(read_table(pl.DataFrame(COLUMNS)))
    (tmp_path / "a.parquet").write_bytes((tmp_path / "a.parquet").read_bytes()[:-20])
    with pytest.raises(InputError, match=r"a\.parquet.*not valid Parquet"):
        read_table(tmp_path / "a.parquet")


@pytest.mark.parametrize("convert", [lambda frame: frame, pa.table])
def test_ordered_categories_keep_their_order(convert):
    level = pd.Categorical(["high", "low", None], ["low", "high"], ordered=True)
    (column,) = read_table(convert(pd.DataFrame({"level": level}))).columns
    assert (column.states, column.values.tolist()) == (("low", "high"), [1, 0, -1])


def test_polars_enums_keep_their_order():
    frame = pl.DataFrame({"level": ["high", "low"]}, {"level": pl.Enum(["low", "high"])})
    assert read_table(frame).columns[0].states == ("low", "high")


def test_declared_categories_of_numbers_are_discrete_and_in_numeric_order():
    (column,) = read_table(pd.DataFrame({0: pd.Categorical(list(range(12)) * 2)})).columns
    assert (column.name, column.states) == ("0", tuple(map(str, range(12))))


def test_an_array_is_named_and_copied():
    array = np.asfortranarray(np.random.default_rng(0).normal(size=(30, 2)))
    table = read_table(array)
    assert (list(by_name(table)), kinds(table)) == (["V1", "V2"], ["continuous"] * 2)
    assert not np.shares_memory(array, table.columns[0].values)
    assert read_table(table) is table


def test_masked_cells_are_missing():
    table = read_table(np.ma.masked_equal([[1, 2], [9, 1], [2, 1]], 9))
    assert [column.missing for column in table.columns] == [1, 0]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (None, "not NoneType"),
        (np.zeros(3), "2-D"),
        (np.zeros((3, 0)), "no columns"),
        ({}, "0 rows"),
        ({"a": [1, 2], "b": [1]}, "'b' has length 1"),
        ({"a": "xy"}, "'a' must be a list"),
        ({"a": [*range(20), np.inf]}, "'inf' in row 21"),
        (pd.DataFrame([[1, 2]] * 2, columns=["a", "a"]), "(?s)repeats.*'a'"),
        (pl.LazyFrame({"a": [1, 2]}), "collect"),
    ],
)
def test_bad_sources(source, message):
    with pytest.raises(InputError, match=message):
        read_table(source)


def test_reading_a_file_loads_no_frame_library_but_polars():
    script = (
        "import sys; from dagsmith.data.read import read_table; read_table(sys.argv[1]);"
        "print({'narwhals', 'pandas', 'pyarrow'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, CASES / "t03_na_words.csv"]
    assert subprocess.check_output(command, text=True).strip() == "set()"
