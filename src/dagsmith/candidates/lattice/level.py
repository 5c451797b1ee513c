"""One level of the lattice: all sets of one size, each as the parents of every node.

Sets are numbered in colexicographic order, so the number of a subset or superset is a sum of
binomial coefficients, and nothing is hashed. A level takes three passes, each over any range of
sets: mark the sums that are needed, count them, and score the families.
"""

from typing import NamedTuple

import numpy as np

from dagsmith.candidates.pool import MARGIN
from dagsmith.criteria.discrete.census import Census, total_of
from dagsmith.criteria.discrete.counting import Formula
from dagsmith.runtime.arrays import Flags, Floats, Ints, Longs
from dagsmith.runtime.bits import is_raised, widen
from dagsmith.runtime.compile import inlined, kernel

CLOSED = np.inf
UNKNOWN, NEEDED = 0, -1  # In place of a count of cells.


class Sums(NamedTuple):
    """By set of one size: its sum of terms, and its occupied cells once that is known."""

    total: Floats
    cells: Ints


class Level(NamedTuple):
    """`before` and `best` are [set, child]: the best score of the set or a subset, or CLOSED if
    no superset can be of use. On the last level `best` has no rows.

    A set that is closed to all children is flagged so, and its row is left unwritten.
    """

    size: int
    binomial: Longs  # [k, n]: n choose k.
    formula: Formula
    margin: float  # A set is kept unless a subset beats it by this much.
    states: Floats
    log_states: Floats
    best_fit: Floats
    barred: Floats  # [parent, child]: CLOSED where it may not be one, else minus infinity.
    before: Floats
    best: Floats
    was_open: Flags
    is_open: Flags
    smaller: Sums
    own: Sums
    larger: Sums


class Cursor(NamedTuple):
    """A set, and what a pass works out about it. The kept families go to the last three."""

    members: Ints  # Ascending, and then a sentinel.
    backwards: Ints
    subsets: Longs
    to_beat: Floats  # By child, like the next.
    joined: Longs  # The number of the set with that child added.
    counts: Longs
    kept_child: Ints
    kept_score: Floats
    kept_members: Ints


KEPT, CALLS, OPEN = range(3)


def new_cursor(level: Level, sets: int) -> Cursor:
    nodes = len(level.states)
    return Cursor(
        members=np.full(level.size + 1, nodes + 1, np.int32),
        backwards=np.zeros(level.size + 1, np.int32),
        subsets=np.zeros(level.size, np.int64),
        to_beat=np.empty(nodes),
        joined=np.zeros(nodes, np.int64),
        counts=np.zeros(3, np.int64),
        kept_child=np.empty(sets * nodes, np.int32),
        kept_score=np.empty(sets * nodes),
        kept_members=np.empty((sets * nodes, level.size), np.int32),
    )


@kernel
def visit(level: Level, cursor: Cursor, start: int, stop: int, is_marking: bool) -> None:
    """The first pass or the last."""
    _seek(level, cursor, start)
    for number in range(start, stop):
        configurations = 0.0
        if (is_marking or level.is_open[number]) and _has_open_subsets(level, cursor):
            configurations = _open_children(level, cursor, number)
        level.is_open[number] = configurations > 0
        if configurations > 0:
            _number_supersets(level, cursor)
            if is_marking:
                _mark(level, cursor, number)
            else:
                _score(level, cursor, number, configurations)
        _advance(cursor.members)


@kernel
def count(
    level: Level, cursor: Cursor, start: int, stop: int, census: Census, stop_flag: Longs
) -> None:
    """Work out the marked sums of these sets, and of their extensions by a later node."""
    members, size, nodes = cursor.members, level.size, len(level.states)
    _seek(level, cursor, start)
    for number in range(start, stop):
        configurations = 1.0
        for place in range(size):  # The last members change least often.
            cursor.backwards[place] = members[size - 1 - place]
            configurations *= level.states[members[place]]
        for node in range(members[size - 1] if size else 0, nodes):
            is_own = size > 0 and node == members[size - 1]
            sums = level.own if is_own else level.larger
            slot = number if is_own else number + level.binomial[size + 1, node]
            if sums.cells[slot] == NEEDED:
                if is_raised(stop_flag):
                    return
                prefix, last = cursor.backwards[: size - is_own], members[0] if is_own else node
                cells = configurations * (1 if is_own else level.states[node])
                sums.total[slot], sums.cells[slot] = total_of(census, prefix, widen(last), cells)
        _advance(members)


@inlined
def _seek(level: Level, cursor: Cursor, number: int) -> None:
    member = len(level.states)
    for place in range(level.size - 1, -1, -1):
        while level.binomial[place + 1, member] > number:
            member -= 1
        cursor.members[place] = member
        number -= level.binomial[place + 1, member]


@inlined
def _advance(members: Ints) -> None:
    place = 0
    while place + 2 < len(members) and members[place] + 1 == members[place + 1]:
        members[place] = place
        place += 1
    members[place] += 1


@inlined
def _has_open_subsets(level: Level, cursor: Cursor) -> bool:
    """Also numbers the subsets of one member fewer."""
    members, binomial, subset, are_open = cursor.members, level.binomial, 0, True
    for place in range(1, level.size):
        subset += binomial[place, members[place]]
    for place in range(level.size):
        if place:
            subset += binomial[place, members[place - 1]] - binomial[place, members[place]]
        cursor.subsets[place] = subset
        are_open &= level.was_open[subset]
    return are_open


@inlined
def _open_children(level: Level, cursor: Cursor, number: int) -> float:
    """Set `to_beat`, and return the set's configurations, or zero if it is closed to all.

    A family is closed if a subset is, or if a perfect fit would not pay for its parameters, or if
    the entropy of one parent given the others would not (de Campos et al. 2018).
    """
    members, to_beat, formula = cursor.members, cursor.to_beat, level.formula
    configurations, most_states = 1.0, np.inf
    for place in range(level.size):
        configurations *= level.states[members[place]]
    for child in range(len(to_beat)):
        to_beat[child] = -np.inf if level.size else level.before[0, child]
    for place in range(level.size):
        subset = cursor.subsets[place]
        earlier, barred = level.before[subset], level.barred[members[place]]
        for child in range(len(to_beat)):
            to_beat[child] = max(to_beat[child], earlier[child], barred[child])
        if formula.per_parameter > 0 and level.own.cells[number] > 0 < level.smaller.cells[subset]:
            entropy = level.smaller.total[subset] - level.own.total[number]
            added = configurations * (1 - 1 / level.states[members[place]])
            price = added * formula.per_parameter
            most_states = min(
                most_states, 1 + (entropy + 1e-6 + level.margin - formula.per_parent) / price
            )
    per_state, fixed = formula.per_parameter * configurations, formula.per_parent * level.size
    is_open = False
    for child in range(len(to_beat)):
        ceiling = level.best_fit[child] - per_state * (level.states[child] - 1) - fixed
        is_wanted = (ceiling + level.margin > to_beat[child] + MARGIN) & (
            level.states[child] < most_states
        )
        to_beat[child] = to_beat[child] if is_wanted else CLOSED
        is_open |= is_wanted
    return configurations if is_open else 0.0


@inlined
def _number_supersets(level: Level, cursor: Cursor) -> None:
    members, binomial, others, first = cursor.members, level.binomial, 0, 0
    for place in range(level.size):
        others += binomial[place + 2, members[place]]
    for place in range(level.size + 1):
        stop = members[place] if place < level.size else len(cursor.joined)
        for child in range(first, stop):
            cursor.joined[np.uint64(child)] = others + binomial[place + 1, np.uint64(child)]
        if place < level.size:
            others += binomial[place + 1, stop] - binomial[place + 2, stop]
        first = stop + 1


@inlined
def _mark(level: Level, cursor: Cursor, number: int) -> None:
    if level.own.cells[number] == UNKNOWN:
        level.own.cells[number] = NEEDED
    for child in range(len(cursor.to_beat)):
        if cursor.to_beat[child] < CLOSED:
            level.larger.cells[np.uint64(cursor.joined[child])] = NEEDED
            cursor.counts[CALLS] += 1


@inlined
def _score(level: Level, cursor: Cursor, number: int, configurations: float) -> None:
    formula, to_beat, still_open = level.formula, cursor.to_beat, 0
    per_state = formula.per_parameter * configurations
    fixed, parents = formula.per_parent * level.size, level.own.total[number]
    for child in range(len(to_beat)):
        if to_beat[child] == CLOSED:
            continue
        family, states = np.uint64(cursor.joined[child]), level.states[child]
        score = level.larger.total[family] - parents - per_state * (states - 1) - fixed
        if score + level.margin > to_beat[child] + MARGIN:
            row, to_beat[child] = cursor.counts[KEPT], max(score, to_beat[child])
            cursor.kept_child[row], cursor.kept_score[row] = child, score
            for place in range(level.size):
                cursor.kept_members[row, place] = cursor.members[place]
            cursor.counts[KEPT] += 1
        # Under BDeu, the first row of each occupied cell has probability at most 1 / states.
        fit = level.best_fit[child]
        if formula.shared > 0:
            fit = -level.larger.cells[family] * level.log_states[child]
        ceiling = fit - 2 * per_state * (states - 1) - fixed - formula.per_parent
        if ceiling + level.margin <= to_beat[child] + MARGIN:
            to_beat[child] = CLOSED
        else:
            still_open += 1
    cursor.counts[OPEN] += still_open
    level.is_open[number] = still_open > 0
    if still_open and len(level.best):
        for child in range(len(to_beat)):
            level.best[number, child] = to_beat[child]
