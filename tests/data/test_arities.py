import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dagsmith.data.read import read_table
from dagsmith.runtime.errors import InputError
from tests.data.reading import content, noted

ROWS = "".join(f"{row % 2} {row % 3} {row // 2 % 3}\n" for row in range(30))
PLAIN = "a b c\n2 3 12\n" + ROWS


@pytest.fixture(scope="module")
def read_dat(tmp_path_factory):
    path = tmp_path_factory.mktemp("arities") / "table.dat"

    def read(text, **options):
        path.write_text(text)
        return read_table(path, **options)

    return read


def test_declared_states_count_even_if_unseen(read_dat):
    table = read_dat(PLAIN)
    assert (table.rows, table["c"].states) == (30, tuple(map(str, range(12))))
    assert table["c"].values[:6].tolist() == [0, 0, 1, 1, 2, 2]
    assert noted(table, "line 2", "number of states")


@pytest.mark.parametrize(
    "text",
    [
        "3\na b c\n2 3 12\n30\n" + ROWS,
        "# made up\n3\n# names\na b c\n# arities\n2 3 12\n30\n" + ROWS,
        "# made up\na b c\n\n# arities\n2 3 12\n" + ROWS,
        PLAIN.replace(" ", "\t"),
        PLAIN.replace(" ", ","),
        PLAIN.replace("\n", " \n"),
    ],
)
def test_variants(read_dat, text):
    assert content(read_dat(text)) == content(read_dat(PLAIN))


def test_without_names_or_without_arities(read_dat):
    expected = content(read_dat(PLAIN.replace("a b c", "V1 V2 V3")))
    assert content(read_dat("3\n2 3 12\n30\n" + ROWS)) == expected
    assert content(read_dat("2 3 12\n" + ROWS, header=False)) == expected
    assert content(read_dat("3\na b c\n30\n" + ROWS)) == content(read_dat("a b c\n" + ROWS))
    assert not noted(read_dat(PLAIN.replace("a b c", "0 1 2")), "looks like data")


def test_under_another_extension_the_arities_must_be_plain(read_dat, read_csv):
    assert content(read_csv(PLAIN)) == content(read_dat(PLAIN))
    assert read_csv("a b c\n9 9 9\n" + ROWS).rows == 31


def test_labels_and_missing_cells(read_dat):
    table = read_dat("a b\n3 2\nyes 0\nno ?\nyes 1\n")
    assert (table["a"].states, table["b"].missing) == (("no", "yes", "unseen 1"), 1)


@pytest.mark.parametrize("text", ["a b\n2 2\n1 2\n2 1\n", "year n\n2020 9\n2019 8\n2018 7\n"])
def test_a_first_row_of_data_is_kept(read_dat, text):
    assert read_dat(text).rows == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PLAIN + "0 3 0\n", "line 2 gives 'b' 3 states.*line 33 has '3'"),
        ("3\na b c\n2 3 12\n40\n" + ROWS, "promises 40 rows, and has 30"),
        (PLAIN.replace("12", "9" * 12), "limit of 10,000"),
    ],
)
def test_faults(read_dat, text, message):
    with pytest.raises(InputError, match=message):
        read_dat(text)


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(
    st.sampled_from(["", "2\n", "a b\n", "a b\n2 3\n", "2\n2 3\n2\n"]),
    st.lists(st.sampled_from([*"0123?a#\n ", "0 1\n", "1 2\n", "-1", "01", "NA"]), max_size=12),
)
def test_any_file_gives_a_table_or_an_input_error(read_dat, start, pieces):
    try:
        table = read_dat(start + "".join(pieces))
    except InputError:
        return
    for column in table.variables:
        assert len(column.values) == table.rows
        assert not column.states or column.values.max() < len(column.states)
