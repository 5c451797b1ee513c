"""Whether a block of delimited text can go to Polars as it is.

Looking at each line in Python would take longer than parsing it. Here each kind of byte is a set
of bits, as in simdjson (Langdale and Lemire 2019), so that 64 bytes are checked in one step.
"""

import numpy as np
from numpy.typing import NDArray

from dagsmith.data.layout import SPACES
from dagsmith.runtime.packing import pack

Bits = NDArray[np.uint64]

# Small pieces keep the masks in the cache.
_PIECE = 2**20


def count_regular_rows(block: bytes, separator: str, width: int) -> int | None:
    """The number of lines, if each has `width` cells, is not empty and is strictly quoted."""
    rows = start = 0
    while start < len(block):
        end = block.find(b"\n", start + _PIECE) + 1 or len(block)
        count = _count(np.frombuffer(block, np.int8, end - start, start), separator, width)
        if count is None:
            return None
        rows, start = rows + count, end
    return rows


def _count(text: NDArray[np.int8], separator: str, width: int) -> int | None:
    is_end = text == ord("\n")
    ends, places = _bits(is_end), np.flatnonzero(is_end)
    separators, quotes = _bits(text == ord(separator)), _bits(text == ord('"'))
    if quotes.any():
        inside = _odd_so_far(quotes)
        separators &= ~inside
        borders = separators | ends | quotes
        stray_opening = quotes & inside & ~_next(borders, first=1)
        stray_closing = _next(quotes & ~inside) & ~borders
        if (stray_opening | stray_closing | (ends & inside)).any():
            return None
    if separator == SPACES:
        borders = separators | ends
        if (borders & _next(borders, first=1)).any() or (text == ord("\t")).any():
            return None
    visible = _bits(text > ord(" ")) & ~separators & ~quotes
    is_regular = (_by_line(separators, places) == width - 1) & (_by_line(visible, places) > 0)
    return len(places) if is_regular.all() else None


def _bits(mask: NDArray[np.bool_]) -> Bits:
    return pack(mask).view("<u8")


def _next(bits: Bits, first: int = 0) -> Bits:
    """Each bit moved to the following byte."""
    return (bits << 1) | np.append(np.uint64(first), bits[:-1] >> 63)


def _odd_so_far(bits: Bits) -> Bits:
    """The bytes up to and including which an odd number of `bits` is set."""
    for shift in (1, 2, 4, 8, 16, 32):
        bits = bits ^ (bits << np.uint64(shift))
    odd_words = bits >> 63
    return bits ^ -(np.bitwise_xor.accumulate(odd_words) ^ odd_words)


def _by_line(bits: Bits, ends: NDArray[np.intp]) -> NDArray[np.int64]:
    words, offsets = np.divmod(ends, 64)
    through_word = np.bitwise_count(bits).cumsum(dtype=np.int64)[words]
    beyond_end = np.bitwise_count(bits[words] >> offsets.astype(np.uint64))
    return np.diff(through_word - beyond_end, prepend=0)
