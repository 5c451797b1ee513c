"""The row of totals that spreadsheets often end with."""

import numpy as np

from dagsmith.data.cells import Labels, Sheet
from dagsmith.data.numerals import is_number
from dagsmith.runtime.errors import InputError

_CAPTIONS = frozenset({"total", "totals", "grand total", "sum", "mean", "average"})


def refuse_summary_row(sheet: Sheet) -> None:
    """Stop if a file ends in a caption and numbers, which would be a false state and outliers."""
    first, *others = sheet.columns
    if sheet.lines is None or not others or not isinstance(first, Labels):
        return
    caption = first.texts[first.codes[-1]].strip()
    if caption.rstrip(":").casefold() not in _CAPTIONS:
        return
    rest = [cells.texts[cells.codes[-1]].strip() for cells in others if isinstance(cells, Labels)]
    only_here = np.count_nonzero(first.codes == first.codes[-1]) == 1
    if only_here and all(map(is_number, filter(None, rest))):
        raise InputError(f"{sheet.place(-1)} ({caption!r}) looks like a summary row: remove it")
