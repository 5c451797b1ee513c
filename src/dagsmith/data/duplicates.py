"""Finding columns that repeat each other."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from hashlib import blake2b

import numpy as np

from dagsmith.data.table import Column
from dagsmith.data.wording import listed

_FIRST_ROWS = 256


def duplicate_notes(columns: Iterable[Column]) -> list[str]:
    """Discrete columns repeat each other if they group the rows alike, under whatever labels."""
    varying = (each for each in columns if each.kind == "continuous" or len(each.states) > 1)
    groups = [group for alike in _grouped(varying, _glimpse) for group in _grouped(alike, _pattern)]
    if not groups:
        return []
    shown = listed(" = ".join(repr(column.name) for column in group) for group in groups)
    return [f"columns that repeat each other are all kept, unless --ignore names them: {shown}"]


def _grouped(columns: Iterable[Column], key: Callable[[Column], Hashable]) -> list[list[Column]]:
    groups = defaultdict(list)
    for column in columns:
        groups[key(column)].append(column)
    return [group for group in groups.values() if len(group) > 1]


def _glimpse(column: Column) -> Hashable:
    """A key that is quick to make, and that repeats share."""
    values = column.values
    if not column.states:
        return values[:_FIRST_ROWS].tobytes()
    return hash(np.packbits(values[1:] == values[:-1]).tobytes())


def _pattern(column: Column) -> Hashable:
    values = column.values
    if column.states:
        # Each state goes by the first row that has it. A missing cell's -1 picks the last entry.
        codes, first_rows = np.unique(values, return_index=True)
        renamed = np.full(len(column.states) + 1, -1, np.int32)
        renamed[codes[codes >= 0]] = first_rows[codes >= 0]
        values = renamed[values]
    return column.kind, column.missing, blake2b(values.tobytes()).digest()
