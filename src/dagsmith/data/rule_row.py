"""The row of dashes below a header: a rule, or units where no column has any."""

import re
from dataclasses import replace

import numpy as np

from dagsmith.data.cells import Cells, Labels, Numbers, Sheet, labels_of_codes
from dagsmith.data.numerals import is_number

_DASHES = re.compile(r"\s*[\[(:]?[-=\N{EN DASH}\N{EM DASH}]+[\]):]?\s*")


def without_rule_row(sheet: Sheet) -> Sheet:
    """A dash that also occurs among a column's labels is a state, as in + and -."""
    if sheet.names is None or sheet.lines is None or sheet.rows < 3:
        return sheet
    firsts = [_first_text(cells) for cells in sheet.columns]
    if not any(firsts) or not all(_DASHES.fullmatch(text) for text in firsts if text):
        return sheet
    if any(map(_starts_with_state, sheet.columns)):
        return sheet
    return replace(
        sheet,
        columns=[_without_first(cells) for cells in sheet.columns],
        rows=sheet.rows - 1,
        lines=sheet.lines[1:],
        notes=(*sheet.notes, f"{sheet.place(0)} has only dashes, and was skipped"),
    )


def _first_text(cells: Cells) -> str:
    if isinstance(cells, Labels):
        return cells.texts[cells.codes[0]].strip()
    assert isinstance(cells, Numbers)
    # Which of its words a missing number was is not kept.
    dashes = filter(_DASHES.fullmatch, cells.words)
    return next(dashes, "") if np.isnan(cells.values[0]) else str(cells.values[0])


def _starts_with_state(cells: Cells) -> bool:
    if not isinstance(cells, Labels) or not _first_text(cells):
        return False
    return bool((cells.codes[1:] == cells.codes[0]).any()) and not any(map(is_number, cells.texts))


def _without_first(cells: Cells) -> Cells:
    if isinstance(cells, Labels):
        return labels_of_codes(cells.codes[1:], cells.texts)
    assert isinstance(cells, Numbers)
    values = cells.values[1:]
    return Numbers(values, cells.words if np.isnan(values).any() else ())
