import csv
import io
from operator import itemgetter
from unittest import mock

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from dagsmith.data import records
from dagsmith.data.read import read_table
from dagsmith.data.regular import count_regular_rows
from dagsmith.runtime.errors import InputError
from tests.data.reading import content

quick = settings(derandomize=True, database=None, deadline=None, max_examples=150)

PIECES = [*',;\t| "\n\r#.-()', "a", "Yes", "yes", "NA", "0", "1", "2.5", "1e999", "é", "\ufeff"]
CELLS = st.sampled_from(["Yes", "yes", "YES", "AA", "aa", "1", "1.0", "01", "10", "NA", "", None])
COLUMNS = st.one_of(
    st.lists(cell, min_size=25, max_size=25)
    for cell in (CELLS, st.integers(0, 12), st.floats(allow_infinity=False))
)


def assert_result_or_clear_error(read, source, **options):
    try:
        table = read(source, **options)
    except InputError as error:
        is_parquet = isinstance(source, bytes) and source.startswith(b"PAR1\x15")
        assert is_parquet or "polars" not in type(error.__cause__).__module__
        return
    for column in table.variables:
        assert len(column.values) == table.rows
        if column.kind == "discrete":
            assert set(column.values.tolist()) - {-1} == set(range(len(column.states)))
            assert column.missing == np.count_nonzero(column.values < 0)
        else:
            assert column.missing == np.count_nonzero(~np.isfinite(column.values))


@quick
@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join) | st.binary(), st.booleans())
def test_any_file_gives_a_table_or_an_input_error(read_csv, text, header):
    assert_result_or_clear_error(read_csv, text, header=header)


@quick
@given(
    st.lists(CELLS | st.floats() | st.integers() | st.text() | st.dates(), max_size=30),
    st.sampled_from([{}, {"all_discrete": True}, {"continuous": ["x"]}]),
)
def test_any_column_gives_a_table_or_an_input_error(cells, options):
    assert_result_or_clear_error(read_table, {"x": cells}, **options)


@quick
@given(COLUMNS, st.permutations(range(25)))
def test_the_order_of_rows_does_not_matter(cells, order):
    (column,) = read_table({"x": cells}).columns
    (shuffled,) = read_table({"x": itemgetter(*order)(cells)}).columns
    assert (shuffled.kind, shuffled.states) == (column.kind, column.states)
    if column.kind != "ignored":
        np.testing.assert_array_equal(shuffled.values, column.values[order])


@quick
@given(
    st.lists(st.tuples(*[st.text('ab,;\t"\n é', max_size=4).map("x{}".format)] * 3), min_size=2),
    st.sampled_from(",;\t"),
)
def test_what_the_csv_module_writes_is_read_back(read_csv, rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("p", "q", "r"), *rows])
    expected = read_table(dict(zip("pqr", zip(*rows, strict=True), strict=True)))
    assert content(read_csv(text.getvalue())) == content(expected)


RAW_CELLS = ["a", "1", "", " ", "é", '"a,b"', '""', '"a""b"', '"a\nb"', ' "a"', '"a" ', 'a"b', '"']


@quick
@given(
    st.lists(st.lists(st.sampled_from(RAW_CELLS), min_size=3, max_size=3), max_size=3),
    st.integers(0, 64),
    st.sampled_from(",\t "),
)
def test_skipping_the_tidying_of_a_block_changes_nothing(read_csv, rows, shift, separator):
    rows = [["p", "q", "r"], *[["x", "y", "z"]] * 12, ["x" * shift, "y", '"z"'], *rows]
    text = "".join(separator.join(row) + "\n" for row in rows)

    def outcome():
        try:
            return content(read_csv(text))
        except InputError as error:
            return str(error)

    with mock.patch.object(records, "count_regular_rows", return_value=None):
        tidied = outcome()
    assert outcome() == tidied


def test_strictly_quoted_blocks_need_no_tidying():
    assert count_regular_rows(b'"a,""b""",1,\n' * 50, ",", 3) == 50
