"""The names of the columns, and whether the first row really holds names."""

from collections import defaultdict
from collections.abc import Container
from dataclasses import replace

import numpy as np

from dagsmith.data.cells import Cells, Labels, Numbers, Sheet
from dagsmith.data.numerals import is_number
from dagsmith.data.wording import listed
from dagsmith.runtime.errors import InputError

_LOOKS_LIKE_DATA = (
    "the first row looks like data, not names: if the file has no header, "
    "use --no-header (header=False in Python)"
)
_LOOKS_LIKE_NAMES = (
    "the first row looks like names, not data: if it is a header, "
    "leave out --no-header (header=False in Python)"
)


def column_names(sheet: Sheet) -> list[str]:
    """A distinct name for each column; one without a name is called `V` and its position."""
    given = [name.strip() for name in sheet.names or [""] * len(sheet.columns)]
    positions = defaultdict(list)
    for position, name in enumerate(given, start=1):
        positions[name].append(str(position))
    repeats = [
        f"{name!r} (columns {listed(at)})" for name, at in positions.items() if name and len(at) > 1
    ]
    if repeats:
        if notes := header_notes(sheet):
            raise InputError(f"{notes[0]}; as a header it repeats {listed(repeats[:1])}")
        raise InputError(f"the header repeats {listed(repeats)}: give each column its own name")
    return [name or _free_name(f"V{at}", positions) for at, name in enumerate(given, start=1)]


def header_notes(sheet: Sheet) -> list[str]:
    """A warning if the first row of a file seems to have been taken for the wrong thing."""
    if sheet.lines is None or any(getattr(each, "keeps_unseen", False) for each in sheet.columns):
        return []
    if sheet.names is None:
        plausible = sheet.rows > 20 and all(map(_starts_with_name, sheet.columns))
        return [_LOOKS_LIKE_NAMES] if plausible else []
    fitting = sum(map(_could_be_cell, sheet.names, sheet.columns, strict=True))
    return [_LOOKS_LIKE_DATA] if fitting > len(sheet.names) / 2 else []


def without_blank_columns(sheet: Sheet) -> Sheet:
    """Margins and trailing separators leave columns with neither a name nor a value."""

    def is_blank(at: int) -> bool:
        cells = sheet.columns[at]
        is_named = sheet.names and sheet.names[at].strip()
        return not is_named and isinstance(cells, Labels) and not any(map(str.strip, cells.texts))

    start, end = 0, len(sheet.columns)
    while end and is_blank(end - 1):
        end -= 1
    # Without a header, dropping a column at the left would change the names of the others.
    while sheet.names and start < end and is_blank(start):
        start += 1
    names = sheet.names and sheet.names[start:end]
    return replace(sheet, names=names, columns=sheet.columns[start:end])


def _free_name(name: str, taken: Container[str]) -> str:
    while name in taken:
        name += "_"
    return name


def _could_be_cell(name: str, cells: Cells) -> bool:
    if isinstance(cells, Labels):
        if name.strip() in map(str.strip, cells.texts):
            return True
        return is_number(name) and any(map(is_number, cells.texts[:3]))
    return isinstance(cells, Numbers) and is_number(name)


def _starts_with_name(cells: Cells) -> bool:
    if not isinstance(cells, Labels):
        return False
    first = cells.codes[0]
    return not is_number(cells.texts[first]) and bool(np.count_nonzero(cells.codes == first) == 1)
