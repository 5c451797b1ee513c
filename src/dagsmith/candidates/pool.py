"""The parent sets of one node that have been scored so far, findable by their members."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dagsmith.candidates.table import NO_PARENT, Families
from dagsmith.runtime.arrays import Flags, Floats, Ints, Longs
from dagsmith.runtime.bits import lowest_bit, widen
from dagsmith.runtime.chance import scramble
from dagsmith.runtime.compile import inlined, kernel, routine

ABSENT = -1

# A set must beat its subsets by more than rounding error to be worth keeping.
MARGIN = 1e-9

_MOST_SUBSETS = 1024


class Pool(NamedTuple):
    """Rows of optional parents, ascending; the node's required ones go without saying.

    `key` is the exclusive or of the members' hashes, so a neighbour's key takes one operation,
    and `slots` is an open-addressed table of rows by key. `ceiling` is for the pool's user: how
    well a superset that is not in the pool might score.
    """

    used: Longs
    members: Ints
    size: Ints
    score: Floats
    ceiling: Floats
    key: Longs
    beaten: Flags
    slots: Ints


def new_pool(rows: int = 0, width: int = 0) -> Pool:
    return Pool(
        used=np.zeros(1, np.int64),
        members=np.full((rows, width), NO_PARENT, np.int32),
        size=np.empty(rows, np.int32),
        score=np.empty(rows),
        ceiling=np.empty(rows),
        key=np.empty(rows, np.int64),
        beaten=np.zeros(rows, np.bool_),
        slots=np.full(1 << (2 * rows).bit_length(), ABSENT, np.int32),
    )


def with_room(pool: Pool, more: int, width: int) -> Pool:
    """The pool, or a copy that has room for `more` further sets of up to `width` members."""
    count, (rows, old_width) = int(pool.used[0]), pool.members.shape
    if count + more <= rows and width <= old_width:
        return pool
    rows = rows if count + more <= rows else max(count + more, rows * 3 // 2)
    return _copy(pool, slice(count), new_pool(rows, max(width, old_width)))


def without_beaten(pool: Pool) -> Pool:
    rows = np.flatnonzero(~pool.beaten[: pool.used[0]])
    return _copy(pool, rows, new_pool(len(rows), pool.members.shape[1]))


def _copy(pool: Pool, rows: slice | Longs, target: Pool) -> Pool:
    target.used[0] = count = len(pool.size[rows])
    target.members[:count, : pool.members.shape[1]] = pool.members[rows]
    for field in ("size", "score", "ceiling", "key", "beaten"):
        getattr(target, field)[:count] = getattr(pool, field)[rows]
    _rehash(target)
    return target


def unbeaten(pool: Pool, required: Sequence[int]) -> Families:
    """The sets that no subset in the pool matches, with the required parents put back."""
    rows = np.flatnonzero(~pool.beaten[: pool.used[0]])
    members = pool.members[rows, : pool.size[rows].max(initial=0)]
    if required:
        members = np.hstack([members, np.tile(np.array(required, np.int32), (len(rows), 1))])
        # Seen as unsigned, the padding sorts last.
        members.view(np.uint32).sort(axis=1)
    return Families(pool.score[rows], np.ascontiguousarray(members))


@kernel
def _rehash(pool: Pool) -> None:
    for row in range(pool.used[0]):
        pool.slots[_slot(pool, pool.key[row])] = row


@kernel
def mark_beaten(pool: Pool) -> None:
    """Mark each set that a subset matches. The subsets of a huge set are not all tried."""
    for row in range(pool.used[0]):
        key = pool.key[row]
        beaten = pool.beaten[row] or pool.score[row] == -np.inf
        # A Gray code: each subset differs from the one before it by one member.
        for subset in range(1, min(1 << min(pool.size[row], 32), _MOST_SUBSETS)):
            if beaten:
                break
            key ^= member_key(pool.members[row, lowest_bit(subset)])
            other = find(pool, key)
            beaten = other != ABSENT and pool.score[other] + MARGIN >= pool.score[row]
        pool.beaten[row] = beaten


@inlined
def member_key(member: int) -> int:
    return scramble(widen(member))


@inlined
def _slot(pool: Pool, key: int) -> int:
    slot = key & (len(pool.slots) - 1)
    while pool.slots[slot] != ABSENT and pool.key[pool.slots[slot]] != key:
        slot = (slot + 1) & (len(pool.slots) - 1)
    return slot


@inlined
def find(pool: Pool, key: int) -> int:
    return widen(pool.slots[_slot(pool, key)])


@routine
def add(pool: Pool, members: Ints, score: float) -> int:
    """Add a set that is not yet in the pool, given in any order, and return its row."""
    row, key = pool.used[0], 0
    for size in range(len(members)):
        key ^= member_key(members[size])
        place = size
        while place > 0 and pool.members[row, place - 1] > members[size]:
            pool.members[row, place] = pool.members[row, place - 1]
            place -= 1
        pool.members[row, place] = members[size]
    pool.size[row], pool.score[row], pool.key[row] = len(members), score, key
    pool.ceiling[row] = np.inf
    pool.slots[_slot(pool, key)] = row
    pool.used[0] += 1
    return row


@kernel
def add_set(pool: Pool, members: Ints, score: float) -> None:
    """Add a set, unless it is there already."""
    key = 0
    for member in members:
        key ^= member_key(member)
    if find(pool, key) == ABSENT:
        add(pool, members, score)
