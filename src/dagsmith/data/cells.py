"""Cells as every source delivers them, before a column has been given a kind."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Labels:
    """Text cells: row `r` holds `texts[codes[r]]`, and an empty cell holds the empty text.

    `categorical` says that the source declares the column to be categories, and `order` lists
    them if it also declares their order.
    """

    texts: list[str]
    codes: NDArray[Any]
    categorical: bool = False
    order: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Numbers:
    """Integers or floats, with NaN for an empty cell."""

    values: NDArray[Any]


@dataclass(frozen=True)
class Unsupported:
    """Cells of a type that no variable can have, such as timestamps or lists."""

    type_name: str


Cells = Labels | Numbers | Unsupported


@dataclass(frozen=True, eq=False)
class Sheet:
    """Untyped columns. `names` is None without a header; `lines` gives each row's line in a file.

    `decimal_comma` says that the source is of a kind in which 1,234 is likely to be a fraction.
    """

    names: Sequence[str] | None
    columns: Sequence[Cells]
    rows: int
    lines: Sequence[int] | None = None
    decimal_comma: bool = False
    notes: tuple[str, ...] = ()

    def place(self, row: int) -> str:
        """Where a user finds a row."""
        return f"row {row + 1}" if self.lines is None else f"line {self.lines[row]}"


def code_type(count: int) -> np.dtype[Any]:
    """The smallest signed type that can index `count` things."""
    return np.min_scalar_type(-max(count, 1))


def labels_of_texts(cells: Iterable[str]) -> Labels:
    """Code one text per row."""
    index: dict[str, int] = {}
    codes = [index.setdefault(cell, len(index)) for cell in cells]
    return Labels(list(index), np.array(codes, code_type(len(index))))


def labels_of_codes(codes: NDArray[Any], vocabulary: Sequence[str]) -> Labels:
    """Code a column whose `codes` index a vocabulary of which it may use only a part."""
    if len(vocabulary) > 16 * len(codes):
        used, compact = np.unique(codes, return_inverse=True)
    else:
        codes = codes.astype(np.intp)
        used = np.bincount(codes).nonzero()[0]
        rank = np.zeros(len(vocabulary), code_type(len(used)))
        rank[used] = np.arange(len(used))
        compact = rank.take(codes)
    return Labels([vocabulary[code] for code in used.tolist()], compact)


def labels_of_numbers(values: NDArray[Any]) -> Labels:
    """Code numbers by the way they are written."""
    distinct = np.unique(values)
    texts = ["" if value != value else str(value) for value in distinct]
    return Labels(texts, np.searchsorted(distinct, values))
