import gzip

import numpy as np
import pytest

from dagsmith.data import records
from dagsmith.runtime import files
from dagsmith.runtime.errors import InputError
from tests.data.reading import by_name, content, kinds, noted

HEADER = "town,smoker,grade,größe\n"
BODY = "".join(
    f"{['Bern', 'Zürich', 'Chur'][row % 3]},{['yes', 'no'][row % 2]},{row % 4},{row * 1.25 - 9}\n"
    for row in range(60)
)
CLEAN = HEADER + BODY


def quote_all(text):
    return "".join('"' + line.replace(",", '", "') + '"\n' for line in text.splitlines())


SAVED_AS = {
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "aligned": CLEAN.replace(",", "   ").replace("\n", " \n "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "padded": CLEAN.replace(",", " , "),
    "quoted": quote_all(CLEAN),
    "rule": HEADER + "----,------,-----,-----\n" + BODY,
    "no units": HEADER + "-,[-],-,-\n" + BODY,
    "markdown": "".join(
        f"| {line.replace(',', ' | ')} |\n" for line in f"{HEADER}---,:--,--:,---\n{BODY}".split()
    ),
    "full-width digits": CLEAN.replace(",1,", ",\uff11,", 3).replace(",16.0", ",\uff11\uff16.0"),
    "full-width letters": CLEAN.replace("Chur", "\uff23\uff48\uff55\uff52", 2),
    "a unit in each cell": HEADER + BODY.replace("\n", " mm\n"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,,\n \n"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "trailing in header": HEADER.replace("\n", ",\n") + BODY,
    "trailing in body": HEADER + BODY.replace("\n", ",\n"),
    "title": "Survey of towns\n" + CLEAN,
    "padded title": "Survey,,,\n,,,\n" + CLEAN,
    "title with commas": "Survey, March, 2020\n\n" + CLEAN,
    "quoted title": '"Survey\nof towns"\n' + CLEAN,
    "comments": "# a, b, c, d, e\n# f\n" + CLEAN,
    "group names": "Person,,Marks,\n" + CLEAN,
    "margin": "".join(f",,{line}\n" for line in ["Survey", *CLEAN.splitlines()]),
    "comments above spaces": "# Made: 2020\n# Source: a survey\n" + CLEAN.replace(",", " "),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "letter case": CLEAN.replace("yes", "YES", 3).replace("no", "No", 1),
    "whole floats": CLEAN.replace(",2,", ",2.0,", 4),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "cp1252": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_files_as_people_save_them(read_csv, form):
    assert content(read_csv(SAVED_AS[form])) == content(read_csv(CLEAN))


@pytest.mark.parametrize("form", SAVED_AS)
def test_the_cut_between_blocks_does_not_show(read_csv, monkeypatch, form):
    whole = content(read_csv(CLEAN))
    monkeypatch.setattr(files, "_BLOCK", 500)
    monkeypatch.setattr(records, "OPENING_LINES", 20)
    assert content(read_csv(SAVED_AS[form])) == whole


def test_a_title_of_one_word_above_spaced_numbers(read_csv):
    assert list(by_name(read_csv("Survey\na b\n" + "0 1\n1 1\n0 0\n" * 3))) == ["a", "b"]


def test_a_late_word_among_numbers_is_found_in_any_block(read_csv, monkeypatch):
    monkeypatch.setattr(files, "_BLOCK", 900)
    rows = [f"{row / 8},a\n" for row in range(600)]
    rows[200], rows[300], rows[500] = "NA,a\n", "?,b\n", "NA,b\n"
    table = read_csv("x,y\n" + "".join(rows))
    assert np.flatnonzero(np.isnan(table["x"].values)).tolist() == [200, 300, 500]
    assert noted(table, "'x'", "'?', 'NA'", "missing")
    with pytest.raises(InputError, match="'soon' in line 602"):
        read_csv("x,y\n" + "".join(rows) + "soon,a\n")


@pytest.mark.parametrize("start", ["x^", "x\u06a9"])
def test_a_first_cell_that_starts_like_packed_data(read_csv, start):
    assert read_csv(f"term\n{start}2\n{start}3\n").columns[0].states == (f"{start}2", f"{start}3")


def test_a_row_of_units_is_named(read_csv):
    with pytest.raises(InputError, match=r"'cm' in line 2.*units"):
        read_csv(HEADER + ",,,cm\n" + BODY)


def test_a_clean_file_has_no_notes_and_a_title_has_one(read_csv):
    assert read_csv(CLEAN).notes == ()
    assert noted(read_csv(SAVED_AS["title"]), "line 2", "Survey of towns")


def test_blocks_do_not_show(read_csv, monkeypatch):
    text = CLEAN + "Aarau,no,1,NA\n"
    whole = content(read_csv(text))
    monkeypatch.setattr(files, "_BLOCK", 50)
    assert content(read_csv(text)) == whole


def test_without_a_header_columns_are_numbered(read_csv):
    table = read_csv(BODY, header=False)
    assert (list(by_name(table)), table.rows, table.notes) == (["V1", "V2", "V3", "V4"], 60, ())


def test_a_first_row_of_data_is_pointed_out(read_csv):
    assert noted(read_csv(BODY), "looks like data", "--no-header")
    for text in ("0,1,0,0\n1,1,0,0\n0,0,1,1\n", "5, a, 0, 0\n6, a, 0, 1\n7, b, 1, 0\n"):
        with pytest.raises(InputError, match=r"--no-header \(header=False"):
            read_csv(text)


def test_a_header_read_as_data_is_pointed_out(read_csv):
    assert noted(read_csv("a,b\n" + "x,y\ny,x\n" * 20, header=False), "looks like names")


def test_one_column_is_not_split_at_spaces(read_csv):
    assert read_csv("town\nNew York\nNew Delhi\nSan Jose\nLa Paz\n").columns[0].name == "town"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("a,b\nx,y\n\nx,y,z\n", "line 4 has 3 cells"),
        ('a,b\n"x\ny",y\nx\nx,y\n', "line 4 has 1 cell"),
        ('a,b\nx,y\nx,"y\nx,y\n', "line 3 has a quote"),
        ('a,b\nx,"y\nx,y\nx,"y\nx,y\n', "line 2 has a quote"),
        ("a,b\n1,2,3\n4,5,6\n7,8,9\n", "line 2 has 3 cells"),
        ("a,b\nx,\0\n", "zero bytes"),
        ("Title\n\n" + CLEAN + "Bern,no,1,1.2.3\n", "'1.2.3' in line 64"),
        (CLEAN + "Total,,90,1672.5\n", "line 62.*summary row"),
    ],
)
def test_faults_are_located(read_csv, text, message):
    with pytest.raises(InputError, match=message):
        read_csv(text)


@pytest.mark.parametrize(
    "write",
    [
        "{:,.2f}".format,
        "${:,.2f}".format,
        "{:.2f} %".format,
        "{:.8E}".format,
        lambda value: f"{value:,.2f}".translate(str.maketrans(",.", ".,")),
        lambda value: f"{value:,.2f}".replace(",", " "),
        lambda value: f"({-value})" if value < 0 else str(value),
        lambda value: f"{-value}-" if value < 0 else str(value),
    ],
)
def test_ways_to_write_numbers(read_csv, write):
    values = np.arange(-5, 45) * 310.25
    table = read_csv("x;y\n" + "".join(f"{write(value)};{value}\n" for value in values))
    assert kinds(table) == ["continuous"] * 2
    assert table.columns[0].values.tolist() == values.tolist()


@pytest.mark.parametrize(("separator", "first"), [(";", 1.001), ("\t", 1001)])
def test_an_ambiguous_comma_is_reported(read_csv, separator, first):
    table = read_csv(f"x{separator}y\n" + "".join(f"{k},001{separator}a\n" for k in range(1, 50)))
    assert table.columns[0].values[0] == first
    assert noted(table, "'x'", "ambiguous")


def test_dashes_in_the_first_row_are_states_if_they_recur(read_csv):
    table = read_csv("a,b\n-,-\n+,-\n-,+\n+,+\n")
    assert table.rows == 4
    assert table["a"].states == ("+", "-")


def test_dashes_below_the_header_of_numbers_are_no_missing_cells(read_csv):
    body = "".join(f"{row % 3},{row * 0.37}\n" for row in range(40))
    table = read_csv("a,b\n-,-\n" + body)
    assert content(table) == content(read_csv("a,b\n" + body))
    assert table.notes == ("line 2 has only dashes, and was skipped",)


def test_numbers_in_several_units_are_not_compared(read_csv):
    body = "".join(f"{row % 3},{row % 20} {['g', 'kg'][row % 2]}\n" for row in range(200))
    assert kinds(read_csv("a,b\n" + body)) == ["discrete", "discrete"]
