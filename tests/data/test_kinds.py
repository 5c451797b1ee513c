from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import pytest

from dagsmith.data.read import read_table
from dagsmith.runtime.errors import InputError
from tests.data.reading import kinds, noted


@pytest.mark.parametrize("as_text", [False, True])
@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (np.arange(100) % 10, "discrete"),
        (np.arange(100) % 10 / 7, "discrete"),
        (np.arange(100) % 11, "continuous"),
        (np.arange(100) ** 2 * 10**12, "continuous"),
        (np.arange(100) * 1e-300, "continuous"),
        (np.r_[np.zeros(500), np.arange(20)], "continuous"),
        (np.arange(1990, 2020), "continuous"),
        (np.array([0.3, 1.7, -2.2, 0.9]), "continuous"),
        (np.arange(1, 31), "ignored"),
        (np.arange(5000, 5200)[::-1], "ignored"),
        (np.full(5, np.nan), "ignored"),
    ],
)
def test_the_kind_of_numbers(cells, kind, as_text):
    assert kinds(read_table({"x": cells.astype(str) if as_text else cells})) == [kind]


@pytest.mark.parametrize(
    ("cells", "states"),
    [
        (["10", "9", "-1", "9.0", "1e1", "0.50"], ("-1", "0.5", "9", "10")),
        (["1", "2", "NA", "?"], ("1", "2")),
        (["1", "2", "3+"], ("1", "2", "3+")),
        (["+", "-"], ("+", "-")),
        ([" b", "a ", "b"], ("a", "b")),
        (["a b", "a\N{NO-BREAK SPACE}b", "é", "e\N{COMBINING ACUTE ACCENT}"], ("a b", "é")),
        ([2**62, 2**62 + 1], (str(2**62), str(2**62 + 1))),
        (np.array([0.1, 0.1, -0.0, 0.0], np.float32), ("0", "0.1")),
        ([True, False, None], ("False", "True")),
    ],
)
def test_states(cells, states):
    assert read_table({"x": cells}).columns[0].states == states


def test_words_merge_across_case_and_codes_do_not():
    table = read_table(
        {"word": ["Yes", "yes", "yes", "YES", "NO", "No"], "gene": ["AA", "Aa", "aa"] * 2}
    )
    assert [column.states for column in table.columns] == [("NO", "yes"), ("AA", "Aa", "aa")]
    assert noted(table, "'word'", "merged")
    assert noted(table, "'gene'", "kept apart")


@pytest.mark.parametrize(("states", "dtype"), [(128, np.int8), (129, np.int16)])
def test_codes_have_the_smallest_type(states, dtype):
    (column,) = read_table({"x": np.arange(states)}, all_discrete=True).columns
    assert column.values.dtype == dtype
    assert column.values.tolist() == list(range(states))


def test_constants_among_continuous_columns_are_left_out():
    table = read_table({"x": np.arange(20) / 3, "dose": [0.1] * 20, "site": ["n"] * 20})
    assert kinds(table) == ["continuous", "ignored", "ignored"]
    assert noted(table, "'dose'", "'site'", "constant")
    assert kinds(read_table({"x": [1, 1]}, continuous=["x"])) == ["ignored"]


@pytest.mark.parametrize(
    "spelling",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d.%m.%y", "%d-%b-%y"),
        *("%d %B %Y", "%b %d, %Y", "%A, %B %d, %Y", "%d%b%Y", "%Y-%m-%dT%H:%M:%S.%f+01:00"),
        *("%m/%d/%Y %I:%M %p", "%Y-%m-%d %H:%M:%SZ", "%c", "%H:%M", "%Y-%m", "%b %Y"),
    ],
)
def test_dates_are_left_out_however_often_they_repeat(spelling):
    days = [datetime(2020, 1, 5) + timedelta(days=40, minutes=7) * step for step in range(12)]
    columns = {"day": [day.strftime(spelling) for day in days] * 9 + ["NA", ""]}
    table = read_table(columns)
    assert (table["day"].kind, table["day"].missing) == ("ignored", 2)
    assert noted(table, "'day'", "dates")
    assert len(read_table(columns, discrete="day")["day"].states) == 12


@pytest.mark.parametrize(
    "labels",
    [["1:10", "1:20"], ["Jan", "May"], ["10-19", "20-29"], ["1.2.10", "1.3.11"], ["Q1 2020", "x"]],
)
def test_labels_that_only_resemble_dates(labels):
    assert kinds(read_table({"x": labels * 3})) == ["discrete"]


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        ([f"T{row * 3 // 4}" for row in range(400)], "ignored"),
        (["no comment"] * 300 + [f"remark {row}" for row in range(100)], "ignored"),
        ([None, *range(1, 40)], "ignored"),
        ([f"town {row % 80}" for row in range(400)], "discrete"),
        ([f"town {row % 15}" for row in range(25)], "discrete"),
    ],
)
def test_identifiers_and_free_text(cells, kind):
    assert kinds(read_table({"x": cells})) == [kind]


def test_duplicates_are_named_and_kept():
    codes, sizes = np.arange(600) % 3, np.arange(600) / 7
    almost = np.r_[codes[:-1], 0]
    words = np.array(["c", "a", "b"])[codes]
    table = read_table({"code": codes, "x": sizes, "word": words, "almost": almost, "y": sizes})
    assert len(table.variables) == 5
    assert noted(table, "'code' = 'word', 'x' = 'y'")
    assert not noted(table, "'almost'")


def test_an_ignored_column_may_hold_anything():
    table = read_table({"x": [*range(20), "oops"], "y": [0, 1, 1] * 7}, ignore="x")
    assert kinds(table) == ["ignored", "discrete"]


def test_a_named_column_outranks_all_discrete():
    table = read_table({"age": [1, 2], "size": [1, 2]}, continuous="age", all_discrete=True)
    assert kinds(table) == ["continuous", "discrete"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"discrete": ["Age"]}, "did you mean 'age'"),
        ({"discrete": ["age"], "continuous": ["age"]}, "both"),
        ({"continuous": ["sex"]}, "'sex'.*'f' in row 1"),
        ({"ignore": ["Sex"]}, "did you mean 'sex'"),
        ({"sheet": "Data"}, "not a workbook"),
        ({"discrete": 3}, "list of column names"),
    ],
)
def test_bad_overrides(options, message):
    with pytest.raises(InputError, match=message):
        read_table({"age": [1, 2], "sex": ["f", "m"]}, **options)


def test_long_categorical_columns_keep_their_labels():
    generator = np.random.default_rng(0)
    for size in (1, 2, 5, 11, 126, 127, 128, 300):
        levels = generator.permutation([f"level {each}" for each in range(size + 1)])
        codes = generator.integers(-1, size, 12_000)
        series = pd.Series(pd.Categorical.from_codes(codes, levels))
        [column] = read_table(series.to_frame("x")).columns
        assert np.array([*column.states, ""])[column.values].tolist() == [
            "" if code < 0 else levels[code] for code in codes
        ]


def test_a_shared_exponent_or_month_is_no_unit():
    endings = {"small": "e-05", "day": " Feb", "date": "Feb2024"}
    days = [*range(1, 20)] * 2
    table = read_table({name: [f"{day}{end}" for day in days] for name, end in endings.items()})
    assert table["small"].values.tolist() == [float(f"{day}e-05") for day in days]
    assert [table["day"].kind, table["date"].kind] == ["ignored", "ignored"]
