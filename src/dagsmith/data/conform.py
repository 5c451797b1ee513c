"""Reading new rows by the variables of a network, and not by what the rows look like."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dagsmith.data.cells import (
    Cells,
    Numbers,
    Sheet,
    Unsupported,
    as_labels,
    code_type,
    recode,
)
from dagsmith.data.header import column_names
from dagsmith.data.marks import NO_MARKS, ColumnMarks, Marks
from dagsmith.data.numerals import amounts, read_numerals
from dagsmith.data.spelling import tidy_label
from dagsmith.data.table import Column
from dagsmith.data.variable import Variable
from dagsmith.data.wording import listed, quoted
from dagsmith.runtime.errors import InputError, unknown_name

_NO_STRAYS = np.zeros(0, np.bool_)


@dataclass(frozen=True)
class Conformed:
    """A column for each variable that the sheet has. A cell that is no state counts as missing,
    and is described in `strays`."""

    columns: dict[str, Column]
    rows: int
    strays: tuple[str, ...]


def conform(sheet: Sheet, variables: Iterable[Variable], marks: Marks = NO_MARKS) -> Conformed:
    cells = dict(zip(column_names(sheet), sheet.columns, strict=True))
    for name in sorted(marks.columns.difference(cells)):
        raise unknown_name("column", name, cells)
    columns, strays, wanted = {}, [], list(variables)
    for variable in wanted:
        if variable.name in cells:
            values, is_stray = _read(variable, cells[variable.name], sheet, marks.of(variable.name))
            kind: Any = "discrete" if variable.states else "continuous"
            missing = int(np.count_nonzero(values < 0 if variable.states else np.isnan(values)))
            columns[variable.name] = Column(
                variable.name, kind, values, variable.states, missing, variable.bins
            )
            if is_stray.any():
                strays.append(_describe(variable, cells[variable.name], is_stray, sheet))
    if not columns:
        raise InputError(
            f"no column of the table ({quoted(cells)}) is a node of the network "
            f"({quoted(variable.name for variable in wanted)})"
        )
    return Conformed(columns, sheet.rows, tuple(strays))


def _read(
    variable: Variable, cells: Cells, sheet: Sheet, marks: ColumnMarks
) -> tuple[NDArray[Any], NDArray[Any]]:
    """The values, and which cells are strays."""
    cells, _ = marks.blank(cells, sheet.decimal_comma)
    if isinstance(cells, Unsupported):
        raise InputError(f"column {variable.name!r} has the unsupported type {cells.type_name}")
    if isinstance(cells, Numbers) and variable.takes_numbers:
        is_stray = np.isinf(cells.values)
        numbers = cells.values.astype(np.float64, copy=False)
        if is_stray.any():
            numbers = np.where(is_stray, np.nan, numbers)
        return variable.bins.codes(numbers) if variable.bins else numbers, is_stray
    labels = as_labels(cells)
    if not variable.takes_numbers and (exact := variable.exact_states(labels.texts)):
        return recode(labels.codes, np.array(exact, code_type(len(variable.states)))), _NO_STRAYS
    texts = [tidy_label(text) for text in labels.texts]
    filled = [text for text in texts if text and not marks.is_missing(text)]
    bare = amounts(filled) if variable.takes_numbers else filled
    numerals = dict(zip(filled, read_numerals(bare, sheet.decimal_comma).plain, strict=True))
    values = _values(variable, labels.texts, [numerals.get(text) for text in texts])
    is_lost = values < 0 if variable.states else np.isnan(values)
    is_filled = np.array([bool(text) and not marks.is_missing(text) for text in texts], bool)
    return recode(labels.codes, values) if variable.states else values.take(labels.codes), (
        is_lost & is_filled
    ).take(labels.codes)


def _values(
    variable: Variable, texts: Sequence[str], numerals: Sequence[str | None]
) -> NDArray[Any]:
    numbers = np.array([float(numeral or "nan") for numeral in numerals])
    if not variable.states:
        return numbers
    codes = np.full(len(texts), -1, code_type(len(variable.states)))
    if variable.bins:
        codes[:] = variable.bins.codes(numbers)
    for place in np.flatnonzero(codes < 0).tolist():
        if texts[place] and (state := variable.state_of(texts[place], numerals[place])) is not None:
            codes[place] = state
    return codes


def _describe(variable: Variable, cells: Cells, is_stray: NDArray[Any], sheet: Sheet) -> str:
    labels, rows = as_labels(cells), np.flatnonzero(is_stray).tolist()
    places = listed(
        f"{labels.texts[labels.codes[row]]!r} in row {row + 1}"
        + ("" if sheet.lines is None else f" ({sheet.place(row)})")
        for row in rows
    )
    lack = "finite number" if variable.takes_numbers else f"state of it ({quoted(variable.states)})"
    return f"column {variable.name!r} has {places}, which is no {lack}"
