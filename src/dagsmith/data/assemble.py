"""From untyped columns to a table: the decisions that need more than one column."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from dagsmith.data.cells import Sheet
from dagsmith.data.duplicates import duplicate_notes
from dagsmith.data.header import column_names, header_notes
from dagsmith.data.kinds import ColumnReader
from dagsmith.data.limits import check_shape
from dagsmith.data.marks import NO_MARKS, Marks
from dagsmith.data.summary_row import refuse_summary_row
from dagsmith.data.table import Column, Kind, Table
from dagsmith.data.wording import counted, quoted
from dagsmith.runtime.errors import InputError, unknown_name

_MOST_ERRORS = 8
# pandas gives these names to its index.
_NO_NAME = ("", "Unnamed: 0", "__index_level_0__")


@dataclass(frozen=True)
class Overrides:
    """What the user says of the columns. A named column outranks `all_discrete`."""

    discrete: Collection[str]
    continuous: Collection[str]
    all_discrete: bool
    ignored: Collection[str] = ()
    marks: Marks = NO_MARKS

    def kind(self, name: str) -> Kind | None:
        """The kind asked of a column, if any."""
        if name in self.ignored:
            return "ignored"
        if name in self.continuous:
            return "continuous"
        return "discrete" if self.all_discrete or name in self.discrete else None

    def check(self, names: Sequence[str]) -> None:
        """Refuse names that no column has, and contradictions."""
        named = {*self.discrete, *self.continuous, *self.ignored, *self.marks.columns}
        for name in sorted(named.difference(names)):
            raise unknown_name("column", name, names)
        if both := sorted(set(self.discrete).intersection(self.continuous)):
            raise InputError(f"{quoted(both)} cannot be both discrete and continuous")


def assemble(sheet: Sheet, overrides: Overrides) -> Table:
    """Name and type the columns of `sheet`."""
    if sheet.rows < 2:
        raise InputError(f"the table has {counted(sheet.rows, 'row')}; at least 2 are needed")
    if not sheet.columns:
        raise InputError("the table has no columns")
    check_shape(sheet.rows, len(sheet.columns))
    refuse_summary_row(sheet)
    names = column_names(sheet)
    overrides.check(names)
    remarks: dict[str, list[str]] = defaultdict(list)
    columns = _type_columns(sheet, names, overrides, remarks)
    columns = _settle_constants(columns, remarks)
    notes = [*sheet.notes, *header_notes(sheet)]
    for remark, concerned in remarks.items():
        notes.append(f"column{'s' * (len(concerned) > 1)} {quoted(concerned)}: {remark}")
    notes += duplicate_notes(columns)
    variables = sum(column.kind != "ignored" for column in columns)
    if sheet.rows < variables:
        notes.append(
            f"{sheet.rows:,} rows are a small sample for {variables:,} variables: "
            "some arcs will be due to chance"
        )
    return Table(tuple(columns), sheet.rows, tuple(notes))


def _type_columns(
    sheet: Sheet, names: Sequence[str], overrides: Overrides, remarks: dict[str, list[str]]
) -> list[Column]:
    """Type every column, reporting the faults of several at once."""
    columns, errors = [], []
    for at, (name, cells) in enumerate(zip(names, sheet.columns, strict=True)):
        unnamed = sheet.names is not None and sheet.names[at].strip() in _NO_NAME
        reader = ColumnReader(sheet, name, overrides.kind(name), unnamed, overrides.marks.of(name))
        try:
            columns.append(reader.read(cells))
        except InputError as error:
            errors.append(str(error))
            if len(errors) == _MOST_ERRORS:
                break
        for remark in reader.remarks:
            remarks[remark].append(name)
    if errors:
        raise InputError("\n".join([*header_notes(sheet), *errors]))
    return columns


def _settle_constants(columns: Iterable[Column], remarks: dict[str, list[str]]) -> list[Column]:
    """A constant is a harmless node among discrete variables, but no Gaussian has variance 0."""
    flagged = [(column, _is_constant(column)) for column in columns]
    gaussian = any(column.kind == "continuous" and not constant for column, constant in flagged)
    settled = []
    for column, constant in flagged:
        if constant and (gaussian or column.kind == "continuous"):
            remarks["constant, so left out"].append(column.name)
            column = Column(column.name, "ignored", np.empty(0), missing=column.missing)
        elif constant:
            remarks["constant, so no arc can be learnt for it"].append(column.name)
        settled.append(column)
    return settled


def _is_constant(column: Column) -> bool:
    if column.kind == "continuous":
        if min(first := column.values[:2].tolist()) < max(first):
            return False
        return bool(np.fmin.reduce(column.values) == np.fmax.reduce(column.values))
    return len(column.states) == 1
