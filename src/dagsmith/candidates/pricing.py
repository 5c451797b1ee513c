"""The kernel of budgeted growth: look for better parents among a node's predecessors."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dagsmith.candidates.pool import ABSENT, MARGIN, Pool, add, find, member_key
from dagsmith.criteria.criterion import Scorer
from dagsmith.criteria.scorer import load_family, score_extensions
from dagsmith.runtime.arrays import Flags, Floats, Ints, Longs
from dagsmith.runtime.bits import is_raised
from dagsmith.runtime.compile import inlined, kernel
import os
# A pass keeps this many extensions by predecessors, and this many by other nodes.
KEEP = int(os.environ.get("KEEP",6))
KEEP2 = int(os.environ.get("KEEP2",6))

# What one pass can add to a pool: both kinds of extension, and the set that it extends.
ROWS_A_PASS = KEEP+KEEP2 + 1


class Pricing(NamedTuple):
    """One child's scratch space. `family` starts with its `required` parents."""

    child: int
    required: int
    columns: Ints
    family: Ints
    extended: Floats
    picks: Longs  # [by a predecessor or not][rank]
    usable: Ints
    calls: Longs


def new_pricing(
    child: int, required: Sequence[int], columns: Ints, size: int, rows: int
) -> Pricing:
    family = np.empty(size + 1, np.int32)
    family[: len(required)] = required
    return Pricing(
        child=child,
        required=len(required),
        columns=columns,
        family=family,
        extended=np.empty(size),
        picks=np.zeros((2, max(KEEP,KEEP2) + 1), np.int64),
        usable=np.empty(rows, np.int32),
        calls=np.zeros(1, np.int64),
    )


@kernel
def price(
    pool: Pool,
    scorer: Scorer,
    work: Pricing,
    earlier: Flags,
    passes: int,
    stop_flag: Longs,
) -> bool:
    """Spend up to `passes` passes over `columns` on the sets whose members are all `earlier`.

    First the best such set is made proof against adding, dropping or exchanging one member.
    Then the best sets that were never extended get their turn, one size after another. Returns
    whether the best set is as large as the pool can hold.
    """
    widest = pool.members.shape[1]
    usable, checked, best = 0, 0, ABSENT
    settled, dropped, size = ABSENT, 0, 0
    while True:
        for row in range(checked, pool.count[0]):
            fits = True
            for member in pool.members[row, : pool.size[row]]:
                fits &= earlier[member]
            work.usable[usable] = row
            usable += fits
            if fits and (best == ABSENT or pool.score[row] > pool.score[best] + MARGIN):
                best = row
        checked = pool.count[0]
        if passes == 0 or is_raised(stop_flag):
            break

        if settled != best:
            settled, dropped = best, 0
        row, without = best, ABSENT
        if dropped <= pool.size[best]:
            if dropped > 0:
                without = np.int64(pool.members[best, dropped - 1])
            dropped += 1
            known = best if without == ABSENT else find(pool, pool.key[best] ^ member_key(without))
            if known != ABSENT and (
                pool.ceiling[known] <= pool.score[best] or pool.size[known] == widest
            ):
                continue
        else:
            sizes = min(pool.size[best] + 1, widest)
            row = ABSENT
            for _ in range(sizes):
                size = (size + 1) % sizes
                row = _best_unextended(pool, work.usable[:usable], size)
                if row != ABSENT:
                    break
            if row == ABSENT:
                break
        _extend(pool, scorer, work, earlier, row, without, best)
        passes -= 1
    return pool.size[best] == widest


@inlined
def _best_unextended(pool: Pool, rows: Ints, size: int) -> int:
    best = ABSENT
    for row in rows:
        wanted = (pool.size[row] == size) & (pool.ceiling[row] == np.inf)
        if wanted and (best == ABSENT or pool.score[row] > pool.score[best]):
            best = np.int64(row)
    return best


@inlined
def _extend(
    pool: Pool,
    scorer: Scorer,
    work: Pricing,
    earlier: Flags,
    source: int,
    without: int,
    best: int,
) -> None:
    """One pass over the set in row `source`, less the member `without` if there is one."""
    child, required, columns = work.child, work.required, work.columns
    length, key = required, 0
    for member in pool.members[source, : pool.size[source]]:
        work.family[length] = member
        if member != without:
            length, key = length + 1, key ^ member_key(member)
    score = load_family(scorer, child, work.family[:length])
    row = find(pool, key)
    if row == ABSENT:
        row = add(pool, work.family[required:length], score)
    score_extensions(scorer, np.int64(0), work.extended)
    work.calls[0] += len(columns) + 1
    extended = work.extended
    for member in work.family[:length]:
        extended[member] = -np.inf

    # An extension by a later node is of use only if it would make the search move that node.
    floors = (score + MARGIN, max(score, pool.score[best]) + MARGIN)
    work.picks[:] = ABSENT
    ceiling = score
    stepping_stone = ABSENT
    for column in columns:
        found, kind = extended[column], 0 if earlier[column] else 1
        keep = KEEP if kind == 0 else KEEP2
        last = work.picks[kind, keep - 1]
        if found <= (floors[kind] if last == ABSENT else extended[last]):
            ceiling = max(ceiling, found)
            if kind == 0 and (stepping_stone == ABSENT or found > extended[stepping_stone]):
                stepping_stone = np.int64(column)
        elif find(pool, key ^ member_key(column)) == ABSENT:
            if last != ABSENT:
                ceiling = max(ceiling, extended[last])
            rank = keep - 1
            while rank > 0 and (
                work.picks[kind, rank - 1] == ABSENT or extended[work.picks[kind, rank - 1]] < found
            ):
                work.picks[kind, rank] = work.picks[kind, rank - 1]
                rank -= 1
            work.picks[kind, rank] = column
    pool.ceiling[row] = ceiling

    # Where nothing helps alone, the least harmful parent may yet help in company.
    if work.picks[0, 0] == ABSENT and stepping_stone != ABSENT:
        fresh = find(pool, key ^ member_key(stepping_stone)) == ABSENT
        if fresh and extended[stepping_stone] > -np.inf:
            work.picks[0, 0] = stepping_stone
    for kind in range(2):
        for column in work.picks[kind]:
            if column != ABSENT:
                work.family[length] = column
                add(pool, work.family[required : length + 1], extended[column])
