"""Scores of families met before.

Around a node with many neighbours, k + 1 tests ask for the same family: each of its k + 1 parents
is tested given the others.
"""

from typing import NamedTuple

import numpy as np

from dagsmith.runtime.arrays import Floats, Ints, Longs
from dagsmith.runtime.bits import widen
from dagsmith.runtime.chance import scramble
from dagsmith.runtime.compile import inlined

# With fewer given columns, a test is too quick or too rarely shared to be worth remembering.
LEAST_GIVEN = 3

_FIRST_SLOTS, _SLOTS = 2**9, 2**21
_IN_USE, _NOTED = range(2)


class Memo(NamedTuple):
    """Two views of one table, in which a slot keeps the last family that fell in it.

    Touching fresh memory is slow, so the part in use grows with the number of families noted.
    """

    keys: Longs
    scores: Floats
    counts: Longs


def new_memo() -> Memo:
    table = np.zeros(2 * _SLOTS, np.int64)
    return Memo(table, table.view(np.float64), np.array([_FIRST_SLOTS, 0]))


@inlined
def family_key(child: int, parents: Ints) -> int:
    key = scramble(-1 - child)
    for parent in parents:
        key = with_parent(key, widen(parent))
    return key


@inlined
def with_parent(key: int, parent: int) -> int:
    return key ^ scramble(parent)


@inlined
def look_up(memo: Memo, key: int) -> float:
    """The score, or NaN."""
    slot = 2 * (key & memo.counts[_IN_USE] - 1)
    return memo.scores[slot + 1] if memo.keys[slot] == key else np.nan


@inlined
def note(memo: Memo, key: int, score: float) -> None:
    memo.counts[_NOTED] += 1
    if memo.counts[_NOTED] > memo.counts[_IN_USE]:
        memo.counts[_IN_USE] = min(8 * memo.counts[_IN_USE], _SLOTS)
    slot = 2 * (key & memo.counts[_IN_USE] - 1)
    memo.keys[slot], memo.scores[slot + 1] = key, score
