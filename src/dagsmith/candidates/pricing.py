"""The kernel of budgeted growth: look for better parents among a node's predecessors.

Here a row's ceiling is the best score among its one-parent extensions that are not in the pool,
and infinite until a pass has been made over it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dagsmith.candidates.pool import ABSENT, MARGIN, Pool, add, find, member_key
from dagsmith.criteria.criterion import Scorer
from dagsmith.criteria.scorer import focus, load_family, score_extensions
from dagsmith.runtime.arrays import Flags, Floats, Ints, Longs
from dagsmith.runtime.bits import is_raised, widen
from dagsmith.runtime.compile import inlined, kernel, routine

# A pass keeps up to this many extensions by predecessors, and as many by other nodes.
_KEEP = 6

# What one pass can add to a pool: both kinds of extension, and the set that it extends.
ROWS_A_PASS = 2 * _KEEP + 1


class Pricing(NamedTuple):
    """One child's scratch space. `family` starts with its `required` parents.

    A pool with `most_rows` rows is explored no further, and grows only around its best sets.
    """

    child: int
    required: int
    columns: Ints
    most_rows: int
    family: Ints
    extended: Floats
    picks: Longs  # [by a predecessor or not][rank]
    usable: Ints
    calls: Longs


def new_pricing(
    child: int, required: Sequence[int], columns: Ints, most_rows: int, size: int, rows: int
) -> Pricing:
    family = np.empty(size + 1, np.int32)
    family[: len(required)] = required
    picks, calls = np.empty((2, _KEEP), np.int64), np.zeros(1, np.int64)
    usable = np.empty(rows, np.int32)
    return Pricing(
        child, len(required), columns, most_rows, family, np.empty(size), picks, usable, calls
    )


@kernel
def price(
    pool: Pool, scorer: Scorer, work: Pricing, predecessors: Flags, passes: int, stop_flag: Longs
) -> tuple[int, int]:
    """Price each row of predecessors. Returns the row of the best set for the first, and the
    size of the largest best set. One call serves all, because threads queue to make each."""
    focus(scorer, work.columns)
    first, largest = ABSENT, 0
    for order in range(len(predecessors)):
        best = _price_among(pool, scorer, work, predecessors[order], passes, stop_flag)
        first, largest = first if order else best, max(largest, pool.size[best])
    return first, largest


@inlined
def _price_among(
    pool: Pool, scorer: Scorer, work: Pricing, earlier: Flags, passes: int, stop_flag: Longs
) -> int:
    """Spend up to `passes` passes on the usable sets: those whose members are all `earlier`.

    First the best of them is made proof against adding, dropping or exchanging one member. Then
    the rest are explored best first, one size after another. Returns the best one's row.
    """
    widest = pool.members.shape[1]
    usable, checked, best = 0, 0, ABSENT
    settled, dropped, size = ABSENT, 0, 0
    while True:
        for row in range(checked, pool.used[0]):
            fits = True
            for place in range(pool.size[row]):
                fits &= earlier[pool.members[row, place]]
            work.usable[usable] = row
            usable += fits
            if fits and (best == ABSENT or pool.score[row] > pool.score[best] + MARGIN):
                best = row
        checked = pool.used[0]
        if passes == 0 or is_raised(stop_flag):
            break

        if settled != best:
            settled, dropped = best, 0
        row, without, to_beat = best, ABSENT, pool.score[best]
        if dropped <= pool.size[best]:
            if dropped > 0:
                without = widen(pool.members[best, dropped - 1])
            dropped += 1
            known = best if without == ABSENT else find(pool, pool.key[best] ^ member_key(without))
            if known != ABSENT and (pool.ceiling[known] <= to_beat or pool.size[known] == widest):
                continue
        else:
            sizes = min(pool.size[best] + 1, widest - 1) if checked < work.most_rows else 0
            row = ABSENT
            for _ in range(sizes):
                size = size % sizes + 1
                row = _most_promising(pool, work.usable[:usable], size)
                if row != ABSENT:
                    break
            if row == ABSENT:
                break
            if pool.size[row] < size:
                to_beat = -np.inf
        _extend(pool, scorer, work, earlier, row, without, to_beat)
        passes -= 1
    return best


@inlined
def _most_promising(pool: Pool, rows: Ints, size: int) -> int:
    """The best set of this size that was never extended, or a smaller one that hides a better."""
    best, best_promise = ABSENT, -np.inf
    for row in rows:
        fresh = pool.ceiling[row] == np.inf
        promise = pool.score[row] if fresh else pool.ceiling[row]
        if (pool.size[row] == size - 1 + fresh) & (promise > best_promise):
            best, best_promise = widen(row), promise
    return best


@inlined
def _extend(
    pool: Pool,
    scorer: Scorer,
    work: Pricing,
    earlier: Flags,
    source: int,
    without: int,
    to_beat: float,
) -> None:
    """One pass over the set in row `source`, less the member `without` if there is one.

    With nothing `to_beat`, the best new extensions are kept even where they do harm: parents
    that are useless alone may help in company.
    """
    length, key = work.required, 0
    for member in pool.members[source, : pool.size[source]]:
        work.family[length] = member
        if member != without:
            length, key = length + 1, key ^ member_key(member)
    score = load_family(scorer, work.child, work.family[:length])
    row = find(pool, key)
    if row == ABSENT:
        row = add(pool, work.family[work.required : length], score)
    score_extensions(scorer, widen(0), work.extended)
    work.calls[0] += len(work.columns) + 1
    for member in work.family[:length]:
        work.extended[member] = -np.inf

    exploring = to_beat == -np.inf
    floor = to_beat if exploring else score + MARGIN
    # An extension by a later node is of use only if it would make the search move that node.
    ceiling = _pick(pool, work, earlier, key, (floor, max(floor, to_beat + MARGIN)))
    for kind in range(2):
        for column in work.picks[kind]:
            if column == ABSENT:
                break
            found, beaten = work.extended[column], False
            for member in work.family[work.required : length]:
                other = find(pool, key ^ member_key(column) ^ member_key(member))
                beaten |= other != ABSENT and pool.score[other] + MARGIN >= found
            if exploring or not beaten:
                work.family[length] = column
                add(pool, work.family[work.required : length + 1], found)
            else:
                ceiling = max(ceiling, found)
    pool.ceiling[row] = ceiling


@routine
def _pick(
    pool: Pool, work: Pricing, earlier: Flags, key: int, floors: tuple[float, float]
) -> float:
    """Rank the best new extensions of each kind above its floor; return the best score left."""
    picks, extended = work.picks, work.extended
    for rank in range(_KEEP):
        picks[0, rank] = picks[1, rank] = ABSENT
    left, bars = -np.inf, floors
    for column in work.columns:
        found = extended[np.uint32(column)]
        if found <= min(left, bars[0], bars[1]) or find(pool, key ^ member_key(column)) != ABSENT:
            continue
        kind = 0 if earlier[column] else 1
        if found <= bars[kind]:
            left = max(left, found)
            continue
        rank = _KEEP - 1
        if picks[kind, rank] != ABSENT:
            left = max(left, bars[kind])
        while rank > 0 and (
            picks[kind, rank - 1] == ABSENT or extended[picks[kind, rank - 1]] < found
        ):
            picks[kind, rank] = picks[kind, rank - 1]
            rank -= 1
        picks[kind, rank] = column
        if picks[kind, _KEEP - 1] != ABSENT:
            bar = extended[picks[kind, _KEEP - 1]]
            bars = (bar, bars[1]) if kind == 0 else (bars[0], bar)
    return left
