"""Reading a table from any source."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import TypedDict

import numpy as np

from dagsmith.data.arrays import read_array
from dagsmith.data.assemble import Overrides, assemble
from dagsmith.data.cells import Labels, Numbers, Sheet
from dagsmith.data.table import Table
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.files import FilePath, format_suffix

_PARQUET = (".parquet", ".pq", ".parq")
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


class Reading(TypedDict, total=False):
    """The keywords of `read_table`, which every function that takes a table passes on."""

    header: bool
    discrete: Iterable[str]
    continuous: Iterable[str]
    all_discrete: bool


def read_table(
    source: object,
    *,
    header: bool = True,
    discrete: Iterable[str] = (),
    continuous: Iterable[str] = (),
    all_discrete: bool = False,
) -> Table:
    """Read a table and choose the kind of each column.

    `source` is the path of a delimited text file or a Parquet file, a 2-D NumPy array, a pandas,
    Polars or Arrow frame, a dict of columns, or a `Table`, which is returned as it is. `header`
    says whether a text file starts with names. The columns named in `discrete` and `continuous`
    get that kind, and `all_discrete` makes all others discrete.

    Raises `InputError` for input that cannot be read.
    """
    if isinstance(source, Table):
        return source
    overrides = Overrides(
        _names("discrete", discrete), _names("continuous", continuous), all_discrete
    )
    return assemble(
        read_sheet(source, header, lambda name: overrides.kind(name) == "discrete"), overrides
    )


def _names(option: str, given: Iterable[str]) -> frozenset[str]:
    if not isinstance(given, Iterable):
        raise InputError(f"{option} must be a list of column names, not {given!r}")
    return frozenset(str(name).strip() for name in ([given] if isinstance(given, str) else given))


# Each reader is imported on use, since Polars and narwhals are slow to load.


def read_sheet(source: object, header: bool, keep_text: Callable[[str], bool]) -> Sheet:
    """The cells of a source. Those of a column whose name passes `keep_text` stay as written."""
    if isinstance(source, Table):
        return _sheet_of(source)
    if isinstance(source, str | os.PathLike):
        return _read_file(source, header, keep_text)
    if isinstance(source, np.ndarray):
        return read_array(source)
    from dagsmith.data.frames import read_frame, read_mapping

    return read_mapping(source) if isinstance(source, Mapping) else read_frame(source)


def _read_file(path: FilePath, header: bool, keep_text: Callable[[str], bool]) -> Sheet:
    suffix = format_suffix(path)
    if suffix in _WORKBOOKS:
        raise InputError(f"cannot read {path}: workbooks are not supported; save the sheet as CSV")
    if suffix in _PARQUET:
        from dagsmith.data.parquet import read_parquet

        return read_parquet(path)
    from dagsmith.data.delimited import read_delimited

    return read_delimited(path, header, keep_text)


def _sheet_of(table: Table) -> Sheet:
    columns = table.variables
    # A missing cell's code of -1 picks the last text.
    cells = [
        Labels([*each.states, ""], each.values) if each.states else Numbers(each.values)
        for each in columns
    ]
    return Sheet([column.name for column in columns], cells, table.rows)
