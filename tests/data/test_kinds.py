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


def test_a_named_column_outranks_all_discrete():
    table = read_table({"age": [1, 2], "size": [1, 2]}, continuous="age", all_discrete=True)
    assert kinds(table) == ["continuous", "discrete"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"discrete": ["Age"]}, "did you mean 'age'"),
        ({"discrete": ["age"], "continuous": ["age"]}, "both"),
        ({"continuous": ["sex"]}, "'sex'.*'f' in row 1"),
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
