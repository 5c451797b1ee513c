"""Every parent set that could be in an optimal network, found level by level.

A set is kept if it beats all its subsets, or comes within a given margin of that. It is open while
some superset might be kept, and a set is scored only if all its subsets of one member fewer are.
"""

import math
from typing import NamedTuple

import numpy as np

from dagsmith.candidates.pool import (
    ABSENT,
    MARGIN,
    Pool,
    add,
    add_set,
    find,
    member_key,
    new_pool,
    unbeaten,
    with_room,
)
from dagsmith.candidates.table import Families
from dagsmith.candidates.tolls import NO_TOLLS, Tolls, toll_on
from dagsmith.criteria.criterion import Criterion, Scorer
from dagsmith.criteria.scorer import (
    focus_on,
    is_futile,
    load_family,
    local_score,
    score_extensions,
    superset_ceiling,
)
from dagsmith.knowledge.rules import ParentRules
from dagsmith.runtime.arrays import Floats, Ints, Longs
from dagsmith.runtime.bits import is_raised, widen
from dagsmith.runtime.compile import inlined, kernel

# One node's open sets then take about 0.5 GB.
MOST_OPEN_SETS = 8_000_000

_CLOSED = np.inf
_GIVEN_UP = -1
_CALLS, _CUT = range(2)


class Enumeration(NamedTuple):
    families: Families | None  # None if it was stopped or grew too large.
    calls: int
    is_cut: bool = False  # Whether a set beyond the limit on parents might be of use.


class _Work(NamedTuple):
    """`family` starts with the `required` parents; up to `room` more come from `columns`."""

    child: int
    required: int
    room: int
    columns: Ints
    family: Ints
    extended: Floats
    to_beat: Floats
    tolls: Tolls
    margin: float
    most_calls: float
    counts: Longs


def enumerate_sets(
    criterion: Criterion,
    rules: ParentRules,
    child: int,
    stop_flag: Longs,
    most_calls: float = math.inf,
    tolls: Tolls = NO_TOLLS,
    margin: float = 0.0,
) -> Enumeration:
    required = rules.required[child]
    room = min(rules.limit_of(child), criterion.parent_limit) - len(required)
    columns = np.flatnonzero(rules.optional_parents(child)).astype(np.int32)
    family = np.zeros(rules.size + 1, np.int32)
    family[: len(required)] = required
    extended, to_beat = np.zeros((2, rules.size))
    work = _Work(
        child,
        len(required),
        room,
        columns,
        family,
        extended,
        to_beat,
        tolls,
        margin,
        most_calls,
        np.array([1, room <= 0]),
    )
    criterion.tighten_ceilings(child)
    scorer = criterion.scorers.get()
    focus_on(scorer, columns)

    # Here a row's ceiling is the best score among it and its subsets, or _CLOSED.
    pool = new_pool(256)
    add_set(pool, family[:0], local_score(criterion, child, required))
    pool.ceiling[0] = pool.score[0]
    row = 0
    while row < pool.used[0]:
        pool = with_room(pool, len(columns), min(int(pool.size[row]) + 3, max(room, 0)))
        row = _extend_rows(pool, scorer, work, row, stop_flag)
        criterion.check()
        if row == _GIVEN_UP or pool.used[0] > MOST_OPEN_SETS:
            return Enumeration(None, int(work.counts[_CALLS]))
    calls, is_cut = work.counts.tolist()
    return Enumeration(tolls.wanted(unbeaten(pool, required)), calls, bool(is_cut))


@kernel
def _extend_rows(pool: Pool, scorer: Scorer, work: _Work, row: int, stop_flag: Longs) -> int:
    """Extend rows from `row` on while the pool has space, and return the first that is left.

    Each level is in reverse lexicographic order, so when a set is extended by a later column,
    the fate of the new set's other subsets is known.
    """
    while row < pool.used[0] and pool.used[0] + len(work.columns) <= len(pool.score):
        size = pool.size[row]
        if size < work.room:
            if size == pool.members.shape[1]:
                break
            if (
                is_raised(stop_flag)
                or work.counts[_CALLS] > work.most_calls
                or not _extend(pool, scorer, work, row)
            ):
                return _GIVEN_UP
        row += 1
    return row


@inlined
def _extend(pool: Pool, scorer: Scorer, work: _Work, row: int) -> bool:
    """Add the open and the kept sets that extend a row. False if two sets share a key."""
    size = widen(pool.size[row])
    length = work.required + size
    for place in range(size):
        work.family[work.required + place] = pool.members[row, place]
    load_family(scorer, work.child, work.family[:length])
    ceiling = superset_ceiling(scorer)
    is_priced_out = ceiling - toll_on(work.tolls, work.family[:length]) < work.tolls.floor
    if ceiling <= pool.ceiling[row] + MARGIN - work.margin or is_priced_out:
        pool.ceiling[row] = _CLOSED
        return True

    last = pool.members[row, size - 1] if size else -1
    first = len(work.columns)
    wanted = False
    while first > 0 and work.columns[first - 1] > last:
        first -= 1
        column = work.columns[first]
        to_beat = pool.ceiling[row]
        for dropped in range(size):
            key = pool.key[row] ^ member_key(column) ^ member_key(pool.members[row, dropped])
            other = find(pool, key)
            if other != ABSENT and not _is_exchange(pool, other, row, dropped, column):
                return False
            to_beat = _CLOSED if other == ABSENT else max(to_beat, pool.ceiling[other])
            if to_beat == _CLOSED:
                break
        work.to_beat[column] = to_beat
        wanted |= to_beat != _CLOSED
    if not wanted:
        return True

    score_extensions(scorer, widen(last + 1), work.extended)
    for place in range(len(work.columns) - 1, first - 1, -1):
        column = work.columns[place]
        score, to_beat = work.extended[column], work.to_beat[column]
        if to_beat == _CLOSED:
            continue
        work.counts[_CALLS] += 1
        kept, is_last = score > to_beat + MARGIN - work.margin, size + 1 == work.room
        is_open = not (is_last and work.counts[_CUT]) and not is_futile(
            scorer, widen(column), work.margin
        )
        work.counts[_CUT] |= is_last and (kept or is_open)
        if kept or (is_open and not is_last):
            work.family[length] = column
            added = add(pool, work.family[work.required : length + 1], score)
            pool.beaten[added], pool.ceiling[added] = (
                not kept,
                max(score, to_beat) if kept else to_beat,
            )
    return True


@inlined
def _is_exchange(pool: Pool, other: int, row: int, dropped: int, column: int) -> bool:
    """Whether `other` is `row` with one member dropped and `column` added: keys are no proof."""
    size = pool.size[row]
    same = pool.size[other] == size and pool.members[other, size - 1] == column
    for place in range(size - 1):
        same &= pool.members[other, place] == pool.members[row, place + (place >= dropped)]
    return same
