import json

import numpy as np
import polars as pl
import pytest

import dagsmith
from dagsmith.cli.main import main
from dagsmith.data.read import read_table
from dagsmith.runtime.errors import InputError
from tests.data.reading import CASES, noted


@pytest.mark.parametrize(
    ("labels", "mark", "is_missing"),
    [
        *((["EU", "US"], mark, True) for mark in ("?", " ? ", "#N/A", "n/a", "NaN", "#DIV/0!")),
        (["male", "female"], "NA", True),
        (["MALE", "FEMALE"], "NA", True),
        (["M", "F"], "NA", True),
        (["YES", "NO"], "NULL", True),
        (["EU", "APAC", "Other"], "NA", False),
        (["K", "Cl"], "Na", False),
        (["Ann", "Bo"], "Nan", False),
        (["Mild", "Severe"], "None", False),
        (["effect", "harm"], "null", False),
        (["+", "0+"], "-", False),
    ],
)
def test_a_mark_among_labels_is_reported_and_can_be_switched(labels, mark, is_missing):
    columns = {"x": [*labels, mark] * 2}
    table = read_table(columns)
    assert table["x"].missing == 2 * is_missing
    assert noted(table, repr(mark.strip()), "as missing" if is_missing else "as a state")
    assert read_table(columns, missing_in={"x": mark})["x"].missing == 2
    assert mark.strip() in read_table(columns, not_missing={"x": [mark]})["x"].states


def test_declared_categories_are_states():
    frame = pl.DataFrame({"x": ["a", "?"]}, {"x": pl.Enum(["a", "?"])})
    assert read_table(frame)["x"].states == ("a", "?")
    assert read_table(frame, missing="?")["x"].states == ("a",)


@pytest.mark.parametrize("mark", [-999, "-999.0", "unknown"])
def test_a_named_mark_is_missing_in_every_kind_of_column(read_csv, mark):
    cell = mark if mark == "unknown" else "-999"
    rows = "".join(f"{row / 4};{row % 3};{'ab'[row % 2]};{row},5\n" for row in range(40))
    table = read_csv(f"size;code;word;comma\n{rows}{cell};{cell};{cell};{cell}\n", missing=mark)
    assert [column.missing for column in table.columns] == [1] * 4
    assert (table["code"].states, np.nanmin(table["size"].values)) == (("0", "1", "2"), 0)


def test_a_word_about_one_column_outranks_the_rest():
    columns = {"x": np.array([1, 9, 2]), "y": np.array([9, 1, 1]), "z": ["1", "2", "NA"]}
    table = read_table(columns, missing=[9], not_missing=[("y", 9), ("z", "NA")])
    assert [each.states for each in table.columns] == [("1", "2"), ("1", "9"), ("1", "2", "NA")]


def test_a_likely_sentinel_is_pointed_out():
    assert noted(read_table({"x": [*range(20), -999]}), "-999", "--missing")
    assert not read_table({"x": np.arange(-999, 0, 50)}).notes


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"missing_in": {"X": "NA"}}, "did you mean 'x'"),
        ({"missing": {"x": "NA"}}, "missing_in"),
        ({"missing": [None]}, "texts or numbers"),
        ({"not_missing": "NA"}, "map column names"),
        ({"missing_in": {"x": "?"}, "not_missing": {"x": "?"}}, "both"),
    ],
)
def test_bad_marks(options, message):
    with pytest.raises(InputError, match=message):
        read_table({"x": ["a", "b"]}, **options)


def test_marks_reach_new_rows():
    network = dagsmith.fit([], {"region": ["EU", "NA"] * 10, "size": np.arange(20) / 3})
    rows = {"region": ["NA", "?", "lost"], "size": [1.5, -999, 2]}
    usual = network.conform(rows)
    assert (usual.columns["region"].values.tolist(), len(usual.strays)) == ([1, -1, -1], 1)
    marked = network.conform(rows, missing=[-999, "lost"], missing_in={"region": "NA"})
    assert ([each.missing for each in marked.columns.values()], marked.strays) == ([3, 1], ())


def test_the_flags(capsys):
    flags = "--missing-in region NA --missing -999 --missing null --ignore pain --json"
    assert main(["describe", str(CASES / "t03_na_words.csv"), *flags.split()]) == 0
    columns = json.loads(capsys.readouterr().out)["columns"]
    assert [each["missing"] for each in columns] == [71, 0, 109, 2]
    assert columns[1]["kind"] == "ignored"
