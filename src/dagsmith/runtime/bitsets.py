"""Sets of nodes of any size, as rows of 64-bit words."""

import itertools
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from dagsmith.runtime.arrays import Ints, Longs
from dagsmith.runtime.bits import lowest_bit, popcount
from dagsmith.runtime.compile import inlined, routine, slicing
from dagsmith.runtime.packing import unpack, words_for


@inlined
def has(words: Longs, node: int) -> bool:
    return words[node >> 6] >> (node & 63) & 1 != 0


@inlined
def flip(words: Longs, node: int) -> None:
    words[node >> 6] ^= 1 << (node & 63)


@slicing
def list_members(words: Longs, out: Ints) -> Ints:
    """The members, ascending, as the start of `out`."""
    return out[: _write_members(words, out)]


@routine
def _write_members(words: Longs, out: Ints) -> int:
    count = 0
    for place in range(len(words)):
        word = words[place]
        while word:
            out[count] = place * 64 + lowest_bit(word)
            count, word = count + 1, word & word - 1
    return count


@routine
def count_outside(one: Longs, other: Longs, bound: Longs) -> int:
    """How many members of both sets are not in `bound`."""
    count = 0
    for place in range(len(one)):
        count += popcount(one[place] & other[place] & ~bound[place])
    return count


@routine
def meets(one: Longs, other: Longs) -> bool:
    shared = 0
    for place in range(len(one)):
        shared |= one[place] & other[place]
    return shared != 0


@routine
def assign(words: Longs, source: Longs) -> None:
    for place in range(len(words)):
        words[place] = source[place]


def matrix_of(size: int, rows: ArrayLike, members: ArrayLike) -> Longs:
    """A set for each node, in which each of the `rows` has the member beside it."""
    matrix, members = np.zeros((size, words_for(size)), np.int64), np.asarray(members, np.int64)
    np.bitwise_or.at(matrix, (np.asarray(rows, np.int64), members >> 6), 1 << (members & 63))
    return matrix


def entries_of(matrix: Longs) -> tuple[Longs, Longs]:
    """The row and the member of each entry, ascending."""
    rows, places = np.nonzero(matrix)
    words, bits = np.nonzero(unpack(matrix[rows, places][:, None], 64))
    return rows[words], places[words] * 64 + bits


def rows_of(matrix: Longs) -> tuple[tuple[int, ...], ...]:
    rows, members = entries_of(matrix)
    bounds, listed = np.searchsorted(rows, np.arange(len(matrix) + 1)).tolist(), members.tolist()
    return tuple(tuple(listed[start:stop]) for start, stop in itertools.pairwise(bounds))


def from_rows(rows: Sequence[Sequence[int]]) -> Longs:
    owners = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
    return matrix_of(len(rows), owners, [member for row in rows for member in row])
