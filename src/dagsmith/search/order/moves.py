"""The one move on an order: take a node out and insert it elsewhere.

Passing another node changes at most two families, the mover's and that node's. So one sparse
survey prices every target, as a step function of the position.
"""

from typing import NamedTuple

import numpy as np

from dagsmith.runtime.arrays import Floats, Indices, Longs
from dagsmith.runtime.bits import lowest_bit, widen
from dagsmith.runtime.compile import inlined, routine
from dagsmith.search.order.index import (
    NO_SET,
    OrderIndex,
    best_set,
    blocked_from,
    first_fit,
    last_parent,
    window,
)
from dagsmith.search.order.state import OrderState


class Survey(NamedTuple):
    """Step s is the targets from `edge[s]` up to `edge[s + 1]`, which all change the score by
    `gain[s]`. When the mover passes `position`, the node there takes `their_set[position]` and
    the mover `own_set[position]`, unless that is NO_SET."""

    edge: Longs
    gain: Floats
    weight: Floats
    their_set: Longs
    own_set: Longs
    change: Floats
    crossings: Longs  # The positions at which something changes.
    marked: Longs  # The same as a bit set; empty between surveys.
    crossed: Longs  # How many there are.
    live_links: Indices
    made: Longs  # How many surveys so far.


def new_survey(size: int) -> Survey:
    return Survey(
        edge=np.zeros(size + 2, np.int64),
        gain=np.zeros(size + 1),
        weight=np.zeros(size + 1),
        their_set=np.zeros(size, np.int64),
        own_set=np.zeros(size, np.int64),
        change=np.zeros(size),
        crossings=np.zeros(size, np.int64),
        marked=np.zeros(size // 64 + 1, np.int64),
        crossed=np.zeros(1, np.int64),
        live_links=np.zeros(size + 1, np.uint32),
        made=np.zeros(1, np.int64),
    )


@routine
def survey_targets(
    index: OrderIndex, state: OrderState, survey: Survey, mover: int, low: int, high: int
) -> int:
    """Price the targets from `low` to `high`, which hold the mover's own; return the steps."""
    here = widen(state.position[mover])
    survey.made[0] += 1
    _survey_children(index, state, survey, mover, low, high)
    _survey_own_sets(index, state, survey, mover, low, high)
    latest, earliest = window(index, state.position, mover)
    if low <= latest < here:
        _mark(survey, latest, -np.inf)
    if here < earliest <= high:
        _mark(survey, earliest, -np.inf)

    count, home = 0, 0
    for word in range(low // 64, high // 64 + 1):
        marked, survey.marked[word] = survey.marked[word], 0
        while marked:
            crossing = word * 64 + lowest_bit(marked)
            survey.crossings[count] = crossing
            count += 1
            survey.edge[count] = crossing + (crossing < here)
            home += crossing < here
            marked &= marked - 1
    survey.crossed[0], survey.edge[0], survey.edge[count + 1] = count, low, high + 1
    survey.gain[home] = 0.0
    for step in range(home - 1, -1, -1):
        survey.gain[step] = survey.gain[step + 1] + survey.change[survey.crossings[step]]
    for step in range(home, count):
        survey.gain[step + 1] = survey.gain[step] + survey.change[survey.crossings[step]]
    return count + 1


@inlined
def _survey_children(
    index: OrderIndex, state: OrderState, survey: Survey, mover: int, low: int, high: int
) -> None:
    """Earlier nodes could gain the mover as a parent, and later ones could lose it."""
    position, here = state.position, state.position[mover]
    live = 0
    for link in range(index.first_link[mover], index.first_link[mover + 1]):
        child = index.link_child[np.uint64(link)]
        survey.live_links[np.uint64(live)] = link
        there, chosen = position[child], state.chosen[child]
        signed_out = (index.link_bit[np.uint64(link)] & ~index.entry_signature[chosen]) != 0
        live += (
            (index.link_best[np.uint64(link)] <= chosen)
            & (low <= there)
            & (there <= high)
            & ((there < here) | ~signed_out)
        )
    for link in survey.live_links[:live]:
        child, bit = index.link_child[link], index.link_bit[link]
        there, chosen = widen(position[child]), widen(state.chosen[child])
        number = NO_SET
        if there < here:
            position[mover] = -1
            start, stop = widen(index.first_entry[link]), widen(index.first_entry[link + 1])
            number = first_fit(
                index, position, start, stop, chosen, state.blocked[child] & ~bit, there
            )
        else:
            position[mover] = there
            if last_parent(index, position, chosen) == there:
                number = best_set(index, position, chosen + 1, state.blocked[child] | bit, there)
        if number != NO_SET:
            _mark(survey, there, index.score[number] - index.score[chosen])
            survey.their_set[there] = number
    position[mover] = here


@inlined
def _survey_own_sets(
    index: OrderIndex, state: OrderState, survey: Survey, mover: int, low: int, high: int
) -> None:
    """Walk down the mover's staircase: each step is its best set without the last one's parents."""
    position, here = state.position, state.position[mover]
    number, limit = widen(index.first_set[mover]) - 1, high + 1
    better = NO_SET
    while limit >= low:
        blocked = blocked_from(index, position, mover, limit)
        number = best_set(index, position, number + 1, blocked, limit)
        if better != NO_SET:
            before, after = (number, better) if limit > here else (better, number)
            _mark(survey, limit, index.score[after] - index.score[before])
            survey.own_set[limit] = after
        better, limit = number, last_parent(index, position, number)


@inlined
def _mark(survey: Survey, crossing: int, change: float) -> None:
    place, bit = np.uint64(crossing), 1 << (crossing & 63)
    if survey.marked[place >> np.uint64(6)] & bit:
        survey.change[place] += change
    else:
        survey.marked[place >> np.uint64(6)] |= bit
        survey.change[place] = change
        survey.their_set[place] = survey.own_set[place] = NO_SET


@routine
def insert(index: OrderIndex, state: OrderState, survey: Survey, mover: int, target: int) -> None:
    """Move the node to a target that the last survey covered."""
    order, position = state.order, state.position
    here = widen(position[mover])
    if target == here:
        return
    low, high = min(here, target), max(here, target)
    for crossing in survey.crossings[: survey.crossed[0]]:
        if low <= crossing <= high:
            if survey.their_set[crossing] != NO_SET:
                state.chosen[order[crossing]] = survey.their_set[crossing]
            own = survey.own_set[crossing]
            # The step furthest from here is the best set going right, and the worst going left.
            if own != NO_SET and (own < state.chosen[mover]) == (target > here):
                state.chosen[mover] = own
    for link in range(index.first_link[mover], index.first_link[mover + 1]):
        child = index.link_child[np.uint64(link)]
        passed = (low <= position[child]) & (position[child] <= high)
        state.blocked[child] ^= index.link_bit[np.uint64(link)] & -widen(passed)
    direction = 1 if target > here else -1
    for place in range(here, target, direction):
        neighbour = order[np.uint64(place + direction)]
        order[np.uint64(place)], position[np.uint64(neighbour)] = neighbour, place
    order[target], position[mover] = mover, target
    state.blocked[mover] = blocked_from(index, position, mover, target)
