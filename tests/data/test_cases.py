import numpy as np
import pytest

from dagsmith.data import parquet
from dagsmith.data.read import read_table
from dagsmith.runtime.errors import InputError
from tests.data.reading import CASES, by_name, kinds, noted


def counts(column):
    tally = np.bincount(column.values[column.values >= 0]).tolist()
    return dict(zip(column.states, tally, strict=True))


def test_constants_among_discrete_columns_are_named_and_kept():
    table = read_table(CASES / "t01_constant_columns.csv")
    assert [len(column.states) for column in table.variables] == [2, 2, 2, 1, 1]
    assert noted(table, "'site'", "'dose'", "constant")


def test_identifiers_are_left_out_unless_all_is_discrete():
    table = read_table(CASES / "t02_id_columns.csv")
    assert [column.name for column in table.variables] == ["plan", "renewed"]
    assert noted(table, "'V1'", "identifier")
    assert noted(table, "'ticket'", "identifier")
    assert kinds(read_table(CASES / "t02_id_columns.csv", all_discrete=True)) == ["discrete"] * 4


def test_na_words_are_states_in_text_and_missing_among_numbers():
    table = read_table(CASES / "t03_na_words.csv")
    region, pain, result, weight = table.columns
    assert counts(region) == {"APAC": 65, "EU": 64, "NA": 71}
    assert (counts(pain), pain.missing) == ({"Mild": 61, "None": 72, "Severe": 64}, 3)
    assert counts(result) == {"effect": 91, "null": 109}
    assert (weight.kind, weight.missing, table.rows) == ("continuous", 2, 200)
    assert noted(table, "'region'", "'NA'")


def test_numeric_codes():
    columns = by_name(read_table(CASES / "t04_numeric_codes.csv"))
    assert (columns["grade"].states, columns["grade"].missing) == (("1", "2", "3"), 2)
    assert columns["branch"].states == ("001", "01", "1")
    assert columns["age"].kind == "continuous"
    table = read_table(CASES / "t04_numeric_codes.csv", discrete=["age"], continuous=["job"])
    assert kinds(table) == ["continuous"] + ["discrete"] * 4


def test_more_columns_than_rows():
    table = read_table(CASES / "t07_more_columns_than_rows.csv")
    assert kinds(table) == ["continuous"] * 40
    assert noted(table, "12 rows", "small sample")


def test_an_empty_column_is_left_out():
    table = read_table(CASES / "t08_no_complete_row.csv")
    assert [(len(column.states), column.missing) for column in table.variables] == [(2, 100)] * 4
    assert noted(table, "'notes'", "left out")


def test_awkward_names_and_states_survive():
    names = by_name(read_table(CASES / "t09_awkward_names.csv"))
    assert len(names) == 15
    assert {"cost, net", '6" pipe', "年龄", "2020", "a|b", "C:\\tmp"} < set(names)
    size, band, mark = read_table(CASES / "t10_awkward_states.csv").columns
    assert size.states == ("12+", "<5", ">5", ">=7.5")
    assert band.states == ("(0, 5]", "(5, 10]", "1,000+", "[-1.5, 0]")
    assert mark.states == ("A", "A+", "A-", 'n/a; see "x"')


def test_spreadsheet_export():
    table = read_table(CASES / "t16_spreadsheet_bom.csv")
    assert (table.rows, list(by_name(table))) == (60, ["Größe", "Qualität", "Preis"])
    assert kinds(table) == ["continuous", "discrete", "continuous"]
    assert table.columns[0].values.mean() == pytest.approx(20.3395, abs=1e-4)


def test_mostly_zero_is_continuous():
    spend = read_table(CASES / "t19_mostly_zero.csv").columns[0]
    assert (spend.kind, spend.missing) == ("continuous", 2)


def test_one_column():
    (column,) = read_table(CASES / "t20_one_column.csv").columns
    assert counts(column) == {"x": 5, "y": 15}


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("t05_duplicate_headers.csv", r"'score' \(columns 1, 3\)"),
        ("t20_header_only.csv", "0 rows"),
        ("t20_one_row.csv", "1 row;"),
        ("t20_ragged.csv", "line 3 has 2 cells"),
        ("t20_stray_cells.csv", r"'u'.*'<0.01' in line 21.*\n.*'v'.*'inf' in line 11"),
    ],
)
def test_faulty_files(name, message):
    with pytest.raises(InputError, match=message):
        read_table(CASES / name)


def test_typed_parquet():
    table = read_table(CASES / "t21_typed.parquet")
    level, ok, kids, day = table.columns
    assert (table.rows, level.states, day.kind) == (40, ("low", "high"), "ignored")
    assert (len(ok.states), ok.missing, len(kids.states), kids.missing) == (2, 10, 3, 10)
    assert noted(table, "'level'", "'mid'")
    assert noted(table, "'day'", "not supported")


def test_without_pyarrow_the_loss_of_order_is_reported(monkeypatch):
    monkeypatch.setattr(parquet, "find_spec", lambda _: None)
    table = read_table(CASES / "t21_typed.parquet")
    assert table.columns[0].states == ("high", "low")
    assert noted(table, "order", "pyarrow")
