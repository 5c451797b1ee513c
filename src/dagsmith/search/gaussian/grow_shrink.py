"""Grow-shrink: the greedy choice of one node's parents, starting from those it has."""

import math
from typing import NamedTuple

import numpy as np

from dagsmith.criteria.regression import RegressionScorer
from dagsmith.runtime.arrays import Bytes, Floats, Ints, Longs
from dagsmith.runtime.bits import widen
from dagsmith.runtime.chance import scramble
from dagsmith.runtime.compile import inlined, routine
from dagsmith.search.gaussian.memo import NOBODY, WANTED, Memo, study
from dagsmith.search.gaussian.meter import CALLS, WORK, Meter, is_spent
from dagsmith.search.gaussian.network import Network, set_family
from dagsmith.search.problem import TIE

AVAILABLE = 255  # A mask that lets any rank through.
SLOT, _CHILD, _COUNT, _KEY = range(4)
_COLUMN_BITS = 22


class Draft(NamedTuple):
    """A family being edited. After `grow_shrink`, the memo describes it at state[SLOT]."""

    memo: Memo
    meter: Meter
    scorer: RegressionScorer
    state: Longs
    parents: Ints
    scratch: Floats


def new_draft(memo: Memo, meter: Meter, scorer: RegressionScorer) -> Draft:
    size = len(memo.optional)
    parents = np.zeros(size, np.int32)
    return Draft(memo, meter, scorer, np.zeros(4, np.int64), parents, np.zeros(size))


@inlined
def begin(draft: Draft, network: Network, child: int) -> float:
    """Take up the child's present family, and return its score less surcharges."""
    count = network.degree[child]
    key = 1 << 62  # Keeps every key from zero, the mark of an empty slot.
    for place in range(count):
        draft.parents[place] = network.parents[child, place]
        key ^= _key_of(draft.parents[place])
    draft.state[_CHILD], draft.state[_COUNT], draft.state[_KEY] = child, count, key
    return network.scores[child] - draft.memo.surcharge[0] * count


@routine
def grow_shrink(draft: Draft, change: int, available: Bytes) -> float:
    """Add or remove `change`, if any, then climb until no single change is an improvement.

    Only columns marked AVAILABLE are added. Returns the score less surcharges.
    """
    memo, state = draft.memo, draft.state
    reached = -math.inf
    while True:
        if change != NOBODY:
            _toggle(draft.parents, state, change)
        child, count = state[_CHILD], state[_COUNT]
        slot = state[SLOT] = child * memo.ways + (state[_KEY] & (memo.ways - 1))
        is_new = memo.keys[slot] != state[_KEY]
        if is_new:
            memo.keys[slot] = state[_KEY]
            study(memo, slot, draft.scorer, child, draft.parents[:count], draft.scratch)
        change = memo.surplus[slot]
        _charge(draft.meter, len(available), count, is_new, change == NOBODY)
        if change == NOBODY:
            score = memo.scores[slot] - memo.surcharge[0] * count
            # Demanding progress ends the climb when a swap, or rounding, leads back to the start.
            if score <= reached + TIE or is_spent(draft.meter):
                return score
            reached = score
            change = _most_wanted(memo.ranks[slot], available)
            if change == NOBODY:
                return score


@inlined
def adopt(network: Network, draft: Draft) -> None:
    """Make the draft its child's family."""
    state, slot = draft.state, draft.state[SLOT]
    parents, score = draft.parents[: state[_COUNT]], draft.memo.scores[slot]
    set_family(network, state[_CHILD], parents, score, state[_KEY], draft.memo.ranks[slot])


@inlined
def _toggle(parents: Ints, state: Longs, column: int) -> None:
    """Remove the column if it is a parent, else add it last. The others keep their order."""
    kept = 0
    for place in range(state[_COUNT]):
        parent = parents[kept] = parents[place]
        kept += parent != column
    parents[kept] = column
    state[_COUNT] = kept + (kept == state[_COUNT])
    state[_KEY] ^= _key_of(column)


@inlined
def _most_wanted(ranks: Bytes, available: Bytes) -> int:
    # Rank and column share a word, so that one vectorised maximum finds both.
    best = np.int32(0)
    for column in range(len(ranks)):
        rank = np.int32(ranks[column] & available[column])
        best = max(best, np.int32(rank << _COLUMN_BITS | column))
    return int(best & (2**_COLUMN_BITS - 1)) if best >> _COLUMN_BITS >= WANTED else NOBODY


@inlined
def _charge(meter: Meter, size: int, count: int, is_new: bool, is_ranked: bool) -> None:
    """Count one step of the climb: a look-up, and for a new family its factor and its ranks."""
    meter.counts[WORK] += 100 + size // 8
    if is_new:
        columns = size if is_ranked else 0
        meter.counts[WORK] += 300 + (columns + 4 * count) * (100 + count * (count + 16)) // 80
        meter.counts[CALLS] += 1 + max(columns - 1, count)


@inlined
def _key_of(column: int) -> int:
    return scramble(widen(column)) >> 1
