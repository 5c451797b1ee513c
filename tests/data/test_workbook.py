import io
import zipfile
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dagsmith
from dagsmith.data.read import read_table
from dagsmith.runtime.errors import InputError
from tests.data.reading import CASES, by_name, content, noted, workbook

NAMES = ["town", "code", "tiny", "ratio", "day"]
ROWS = [
    [
        ["Bern", "Chur", "?"][row % 3],
        ["01", 1, "1"][row % 3],
        row / 3e20,
        "NA" if row == 7 else row / 7,
        date(2020, 1, 1 + row % 2),
    ]
    for row in range(30)
]


def placed(rows, column="A", first=1):
    return {f"{column}{at}": row for at, row in enumerate(rows, start=first)}


def test_the_case():
    table = read_table(CASES / "t22_workbook.xlsx")
    assert (table.rows, list(by_name(table))) == (40, ["code", "answer", "2021"])
    assert (table["code"].states, table["answer"].states) == (("1", "2"), ("no", "yes"))
    assert noted(table, "'Data'", "--sheet", "'About'")


@pytest.mark.parametrize(
    "sheet",
    [
        placed([NAMES, *ROWS]),
        placed([["Survey"], [], NAMES, *ROWS[:9], [], [" "], *ROWS[9:]], "C", 4),
        {"A1": ["Survey"]} | placed([NAMES, *ROWS], "B", 3),
    ],
)
def test_a_sheet_reads_like_text_with_every_digit(read_csv, sheet):
    lines = ([f"{x:.16G}" if isinstance(x, float) else str(x) for x in row] for row in ROWS)
    text = "".join(",".join(line) + "\n" for line in [NAMES, *lines])
    table = read_csv(workbook(Data=sheet))
    assert content(table) == content(read_csv(text))
    assert table["code"].states == ("01", "1")


def test_choosing_a_sheet(read_csv, tmp_path):
    raw = workbook(Empty={}, Few=placed([["x"], ["a"], ["b"]]), Many=placed([NAMES, *ROWS]))
    assert [read_csv(raw, sheet=each).rows for each in (None, "few", 2, "3")] == [30, 2, 2, 30]
    assert read_csv(raw, sheet="Few", header=False)["V1"].states == ("a", "b", "x")
    with pytest.raises(InputError, match=r"unknown sheet 'Fwe'.*'Empty', 'Few', 'Many'"):
        read_csv(raw, sheet="Fwe")
    with pytest.raises(InputError, match="0 rows"):
        read_csv(raw, sheet="Empty")
    (tmp_path / "new.xlsx").write_bytes(raw)
    network = dagsmith.fit([], {"x": ["a", "b"]})
    assert network.conform(tmp_path / "new.xlsx", sheet="Few").rows == 2


def test_a_fault_is_given_by_the_row_on_the_screen(read_csv):
    with pytest.raises(InputError, match="'soon' in row 35"):
        read_csv(workbook(Data=placed([NAMES, *ROWS, ["Bern", 1, "soon"]], first=4)))


SMALL = workbook(Data=placed([NAMES, *ROWS[:3]]))


@pytest.mark.parametrize("raw", [SMALL[:-40], SMALL[:4], b"\xd0\xcf\x11\xe0" + bytes(600)])
def test_a_damaged_workbook_is_named(read_csv, raw):
    with pytest.raises(InputError, match=r"table\.csv.*damaged"):
        read_csv(raw)


def test_damage_that_makes_the_reader_panic_is_named(read_csv):
    with zipfile.ZipFile(binary := io.BytesIO(), "w") as archive:
        archive.writestr("xl/workbook.bin", b"\x99\x01\x00")  # A record without its content.
        archive.writestr("xl/_rels/workbook.bin.rels", "<Relationships/>")
    with pytest.raises(InputError, match=r"table\.csv.*damaged"):
        read_csv(binary.getvalue())


def test_a_row_of_dashes_below_the_header_is_skipped(read_csv):
    ruled = read_csv(workbook(Data=placed([NAMES, ["-"] * len(NAMES), *ROWS])))
    assert content(ruled) == content(read_csv(workbook(Data=placed([NAMES, *ROWS]))))


@settings(derandomize=True, database=None, deadline=None, max_examples=100)
@given(st.floats(0.3, 1), st.integers(0, 3), st.sampled_from([*'<>"/A09', "", "99999"]))
def test_any_damage_gives_a_table_or_an_input_error(read_csv, share, cut, piece):
    damaged = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(SMALL)) as sound, zipfile.ZipFile(damaged, "w") as archive:
        for name in sound.namelist():
            text = sound.read(name).decode()
            at = int(share * len(text))
            archive.writestr(
                name, text[:at] + piece + text[at + cut :] if "sheet1" in name else text
            )
    try:
        assert read_csv(damaged.getvalue()).rows >= 2
    except InputError as error:
        assert str(error)
