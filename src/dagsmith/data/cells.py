"""Cells as every source delivers them, before a column has been given a kind."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

_FEW_CODES, _MANY_ROWS = 12, 10_000


@dataclass(frozen=True, eq=False)
class Labels:
    """Text cells: row `r` holds `texts[codes[r]]`, and an empty cell holds the empty text.

    `categorical` says that the source declares the column to be categories, and `order` lists
    them if it also declares their order. With `keeps_unseen`, those are exactly the states.
    """

    texts: list[str]
    codes: NDArray[Any]
    categorical: bool = False
    order: tuple[str, ...] = ()
    keeps_unseen: bool = False


@dataclass(frozen=True, eq=False)
class Numbers:
    """Integers or floats, with NaN for an empty cell and for one that held any of the `words`."""

    values: NDArray[Any]
    words: tuple[str, ...] = ()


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
    line_word: str = "line"

    def place(self, row: int) -> str:
        """Where a user finds a row."""
        return f"row {row + 1}" if self.lines is None else f"{self.line_word} {self.lines[row]}"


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
        return Labels([vocabulary[code] for code in used.tolist()], compact)
    if len(vocabulary) < 128:  # A search for a byte ends at its first row, where a count goes on.
        codes = codes.astype(np.int8, copy=False)
        used = np.array([*filter(codes.tobytes().__contains__, range(len(vocabulary)))], int)
    else:
        used = np.bincount(codes.astype(np.intp)).nonzero()[0]
    if len(used) == len(vocabulary):
        return Labels([*vocabulary], codes.astype(code_type(len(used) + 1), copy=False))
    rank = np.searchsorted(used, np.arange(len(vocabulary))).astype(code_type(len(used) + 1))
    return Labels([vocabulary[code] for code in used.tolist()], recode(codes, rank))


def labels_with_holes(codes: NDArray[Any], vocabulary: Sequence[str]) -> Labels:
    """The same with -1 for an empty cell. The result shares no memory with `codes`."""
    blanks = [""] if codes.min(initial=0) < 0 else []
    shifted = np.add(codes, len(blanks), dtype=code_type(len(vocabulary) + 1))
    return labels_of_codes(shifted, [*blanks, *vocabulary])


def recode(codes: NDArray[Any], new_codes: NDArray[Any]) -> NDArray[Any]:
    """`new_codes[codes]`, for codes from 0. A few sums of bytes are faster than one `take`."""
    if codes.dtype != np.int8 or not 0 < len(new_codes) <= _FEW_CODES or len(codes) < _MANY_ROWS:
        return new_codes.take(codes)
    shifts = [new - old for old, new in enumerate(new_codes.tolist())]
    if not any(shifts):
        return codes
    result = np.add(codes, shifts[0], dtype=new_codes.dtype)
    for code, (before, shift) in enumerate(pairwise(shifts), start=1):
        if shift != before:
            result += (codes >= code).view(np.int8) * np.int8(shift - before)
    return result


def labels_of_numbers(values: NDArray[Any]) -> Labels:
    """Code numbers by the way they are written."""
    distinct = np.unique(values)
    texts = ["" if value != value else str(value).removesuffix(".0") for value in distinct]
    return Labels(texts, np.searchsorted(distinct, values))


def as_labels(cells: Cells, rows: slice = slice(None)) -> Labels:
    """Some rows of a column of labels or numbers, as labels."""
    assert not isinstance(cells, Unsupported)
    if isinstance(cells, Numbers):
        return labels_of_numbers(cells.values[rows])
    return Labels(cells.texts, cells.codes[rows])
