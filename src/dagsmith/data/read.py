"""Reading a table from any source."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import TypedDict

import numpy as np

from dagsmith.data.arrays import read_array
from dagsmith.data.assemble import Overrides, assemble
from dagsmith.data.cells import Numbers, Sheet, labels_with_holes
from dagsmith.data.conform import Conformed, conform
from dagsmith.data.marks import NO_MARKS, Mark, Marks, MarksByColumn
from dagsmith.data.table import Table
from dagsmith.data.variable import Variable
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.files import FilePath, format_suffix, opened
lazy from dagsmith.data.delimited import read_delimited
lazy from dagsmith.data.frames import read_frame, read_mapping
lazy from dagsmith.data.parquet import read_parquet
lazy from dagsmith.data.workbook import read_workbook

_PARQUET = (".parquet", ".pq", ".parq")
# Zip archives (.xlsx, .xlsm, .xlsb, .ods) and compound files (.xls).
_WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class RowReading(TypedDict, total=False):
    """The keywords of `read_table` that also bear on new rows for a fitted network."""

    header: bool
    sheet: str | int | None
    missing: Mark | Iterable[Mark]
    missing_in: MarksByColumn
    not_missing: MarksByColumn


class Reading(RowReading, total=False):
    """The keywords of `read_table`, which every function that takes a table passes on."""

    discrete: Iterable[str]
    continuous: Iterable[str]
    all_discrete: bool
    ignore: Iterable[str]


def read_table(
    source: object,
    *,
    header: bool = True,
    sheet: str | int | None = None,
    discrete: Iterable[str] = (),
    continuous: Iterable[str] = (),
    all_discrete: bool = False,
    ignore: Iterable[str] = (),
    missing: Mark | Iterable[Mark] = (),
    missing_in: MarksByColumn = (),
    not_missing: MarksByColumn = (),
) -> Table:
    """Read a table and choose the kind of each column.

    Args:
        source: The path of a text file, a workbook or a Parquet file, or `-` for standard input;
            a 2-D NumPy array; a pandas, Polars or Arrow frame; a dict of columns; or a `Table`,
            which is returned as it is.
        header: Whether a file starts with names.
        sheet: The name of a workbook's sheet, or its number from 1. The default is the fullest.
        discrete: Columns to read as discrete.
        continuous: Columns to read as continuous.
        all_discrete: Read all other columns as discrete.
        ignore: Columns to leave out.
        missing: More marks for a missing cell, such as -999, in every column.
        missing_in: The same by column, as in `{"region": "NA"}`.
        not_missing: Marks that are values in a column, as in `{"answer": "?"}`.

    Raises:
        InputError: The input cannot be read.
    """
    if isinstance(source, Table):
        return source
    overrides = Overrides(
        _names("discrete", discrete),
        _names("continuous", continuous),
        all_discrete,
        _names("ignore", ignore),
        Marks.given(missing, missing_in, not_missing),
    )
    cells = read_sheet(
        source, header, lambda name: overrides.kind(name) == "discrete", sheet, overrides.marks
    )
    return assemble(cells, overrides)


def read_rows(
    source: object,
    variables: Collection[Variable],
    *,
    header: bool = True,
    sheet: str | int | None = None,
    missing: Mark | Iterable[Mark] = (),
    missing_in: MarksByColumn = (),
    not_missing: MarksByColumn = (),
) -> Conformed:
    """Read the columns of `source` that are `variables`, by their states, bins or numbers."""
    marks = Marks.given(missing, missing_in, not_missing)
    labelled = {each.name for each in variables if not each.takes_numbers}
    cells = read_sheet(source, header, labelled.__contains__, sheet, marks)
    return conform(cells, variables, marks)


def _names(option: str, given: Iterable[str]) -> frozenset[str]:
    if not isinstance(given, Iterable):
        raise InputError(f"{option} must be a list of column names, not {given!r}")
    return frozenset(str(name).strip() for name in ([given] if isinstance(given, str) else given))


# Each reader is imported on use, since Polars and narwhals are slow to load.


def read_sheet(
    source: object,
    header: bool,
    keep_text: Callable[[str], bool],
    sheet: str | int | None = None,
    marks: Marks = NO_MARKS,
) -> Sheet:
    """The cells of a source. Those of a column whose name passes `keep_text` stay as written."""
    if isinstance(source, str | os.PathLike):
        return _read_file(source, header, keep_text, sheet, marks)
    _refuse_sheet(sheet)
    if isinstance(source, Sheet):
        return source
    if isinstance(source, Table):
        return _sheet_of(source)
    if isinstance(source, np.ndarray):
        return read_array(source)
    return read_mapping(source) if isinstance(source, Mapping) else read_frame(source)


def _read_file(
    path: FilePath,
    header: bool,
    keep_text: Callable[[str], bool],
    sheet: str | int | None,
    marks: Marks,
) -> Sheet:
    """Content tells the format, since standard input has no extension and many an .xls is text."""
    with opened(path) as file:
        start, suffix = file.read(5), format_suffix(path)
        file.seek(0)
        if start.startswith(_WORKBOOK_MAGIC):
            return read_workbook(file.read(), header, keep_text, sheet)
        _refuse_sheet(sheet)
        # The fifth byte opens the first page. Without it, PAR1 could be the name of a column.
        if suffix in _PARQUET or start == b"PAR1\x15":
            return read_parquet(file.read())
        return read_delimited(file, header, keep_text, marks, is_dat=suffix == ".dat")


def _refuse_sheet(sheet: str | int | None) -> None:
    if sheet is not None:
        raise InputError(f"there is no sheet {sheet!r}, as this table is not a workbook")


def _sheet_of(table: Table) -> Sheet:
    columns = table.variables
    cells = [
        labels_with_holes(each.values, each.states) if each.states else Numbers(each.values)
        for each in columns
    ]
    return Sheet([column.name for column in columns], cells, table.rows)
