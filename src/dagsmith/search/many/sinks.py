"""Listing each DAG below a cutoff exactly once, by peeling off its lowest-numbered sink.

Taking a node as that sink says that every lower node still has a child among those left. So a
state is the nodes that are left and those of them that are *owed* a child. What a state was
found to cost at least is remembered, so that no dead end is entered twice.
"""

from typing import NamedTuple

import numpy as np

from dagsmith.runtime.arrays import Floats, Ints, Longs
from dagsmith.runtime.bits import is_raised, lowest_bit
from dagsmith.runtime.bitsets import entries_of, flip, has, matrix_of, meets
from dagsmith.runtime.chance import scramble
from dagsmith.runtime.compile import inlined, kernel
from dagsmith.runtime.lanes import LANES, load, zero_lanes
from dagsmith.runtime.packing import pack
from dagsmith.search.exact.choices import Choices
from dagsmith.search.many.bounds import Bounds, fall_without, possible_parents

_MOST_MEMO_WORDS = 2**24
_MOST_STEPS = 2**22
DEPTH, STEPS = range(2)
_FRESH = -1


class Peeling(NamedTuple):
    """A depth-first search that can be paused. Arrays from `left` on go by depth."""

    choices: Choices
    bounds: Bounds
    possible_children: Longs
    memo_keys: Longs  # [slot]: the nodes left, and then those owed.
    memo_least: Floats
    counts: Longs
    chosen: Ints  # By node: the column.
    left: Longs
    owed: Longs  # Grows by each node that is passed over as the sink.
    entered: Longs  # `owed` as it was on arrival.
    spent: Floats
    bound: Floats  # On the cost of the nodes left.
    least: Floats  # The lowest bound on a whole network through this state, of those tried.
    node: Longs
    column: Longs  # The next to try, or _FRESH.


def new_peeling(choices: Choices, bounds: Bounds) -> Peeling:
    size, words = choices.size, len(choices.parents)
    children, parents = entries_of(possible_parents(choices))
    slots = min(2 ** min(size + 4, 30), 1 << (_MOST_MEMO_WORDS // (2 * words + 1)).bit_length() - 1)
    left, owed, entered = np.zeros((3, size + 1, words), np.int64)
    spent, bound, least = np.zeros((3, size + 1))
    node, column = np.zeros((2, size + 1), np.int64)
    left[0], bound[0] = pack(np.ones(size, np.bool_)), bounds.whole
    return Peeling(
        choices, bounds, matrix_of(size, parents, children), np.zeros((slots, 2 * words), np.int64),
        np.zeros(slots), np.zeros(2, np.int64), np.zeros(size, np.int32), left, owed, entered,
        spent, bound, least, node, column,
    )  # fmt: skip


def restart(peeling: Peeling) -> None:
    peeling.counts[DEPTH] = peeling.node[0] = peeling.owed[0] = 0
    peeling.column[0], peeling.least[0] = _FRESH, np.inf


@kernel
def peel(
    peeling: Peeling, floor: float, cutoff: float, rows: Ints, costs: Floats, stop_flag: Longs
) -> tuple[int, bool]:
    """Fill `rows` with networks that cost more than `floor` and at most `cutoff`.

    Returns how many there are, and whether the search is over.
    """
    depth, found, size, steps = peeling.counts[DEPTH], 0, len(peeling.chosen), 0
    while depth >= 0 and found < len(costs) and steps < _MOST_STEPS and not is_raised(stop_flag):
        steps += 1
        if depth < size and _descend(peeling, depth, cutoff):
            depth += 1
            continue
        if depth == size:
            peeling.least[depth] = costs[found] = peeling.spent[depth]
            for node in range(size):
                rows[found, node] = peeling.choices.origin[peeling.chosen[node]]
            found += floor < peeling.spent[depth] <= cutoff
        else:
            _remember(peeling, depth)
        depth -= 1
        if depth >= 0:
            peeling.least[depth] = min(peeling.least[depth], peeling.least[depth + 1])
            sink = peeling.node[depth]
            peeling.bounds.entry[peeling.bounds.group[sink]] += peeling.bounds.bit[sink]
    peeling.counts[DEPTH], peeling.counts[STEPS] = depth, steps
    return found, depth < 0


@inlined
def _descend(peeling: Peeling, depth: int, cutoff: float) -> bool:
    """Move on to the state's next sink and family that may lead to a network, if there is one."""
    left, owed, below = peeling.left[depth], peeling.owed[depth], depth + 1
    for node in range(peeling.node[depth], len(peeling.chosen)):
        if not has(left, node) or has(owed, node):
            continue
        if peeling.column[depth] == _FRESH:
            peeling.node[depth], peeling.column[depth] = node, peeling.choices.first[node]
            peeling.bound[below] = peeling.bound[depth] - fall_without(peeling.bounds, left, node)
            for word in range(len(left)):
                peeling.left[below, word] = left[word]
            flip(peeling.left[below], node)
        if _take_next_family(peeling, depth, node, cutoff):
            peeling.bounds.entry[peeling.bounds.group[node]] -= peeling.bounds.bit[node]
            peeling.node[below], peeling.column[below], peeling.least[below] = 0, _FRESH, np.inf
            return True
        peeling.column[depth] = _FRESH
        if not meets(peeling.possible_children[node], left):
            break
        flip(owed, node)
    return False


@inlined
def _take_next_family(peeling: Peeling, depth: int, node: int, cutoff: float) -> bool:
    choices, below, start = peeling.choices, depth + 1, peeling.column[depth]
    left, spent = peeling.left[below], peeling.spent[depth]
    for tile in range(start & -LANES, choices.first[node + 1], LANES):
        fits = 2**LANES - (1 << max(start - tile, 0))
        for word in range(len(left)):
            fits &= zero_lanes(load(choices.parents[word], tile) & ~left[word])
        fits |= (fits == 0 and spent + choices.cost[tile] + peeling.bound[below] > cutoff) << 0
        while fits:
            column = tile + lowest_bit(fits)
            fits &= fits - 1
            paid = spent + choices.cost[column]
            # The sets are sorted by cost, so the first that is too dear ends the list.
            if not paid + peeling.bound[below] <= cutoff + 1e-9:
                peeling.least[depth] = min(peeling.least[depth], paid + peeling.bound[below])
                return False
            for word in range(len(left)):
                still_owed = peeling.owed[depth, word] & ~choices.parents[word, column]
                peeling.owed[below, word] = peeling.entered[below, word] = still_owed
            total = paid + _recall(peeling, below)
            if total <= cutoff + 1e-9:
                peeling.column[depth], peeling.chosen[node] = column + 1, column
                peeling.spent[below] = paid
                return True
            peeling.least[depth] = min(peeling.least[depth], total)
    return False


@inlined
def _slot(peeling: Peeling, depth: int) -> int:
    key = 0
    for word in range(peeling.left.shape[1]):
        key = scramble(scramble(key ^ peeling.left[depth, word]) ^ peeling.entered[depth, word])
    return key & len(peeling.memo_least) - 1


@inlined
def _recall(peeling: Peeling, depth: int) -> float:
    """What the state is known to cost at least."""
    left, words = peeling.left[depth], peeling.left.shape[1]
    for word in range(words):
        owed = peeling.entered[depth, word]
        while owed:
            if not meets(peeling.possible_children[word * 64 + lowest_bit(owed)], left):
                return np.inf
            owed &= owed - 1
    slot, is_same = _slot(peeling, depth), True
    for word in range(words):
        is_same &= peeling.memo_keys[slot, word] == left[word]
        is_same &= peeling.memo_keys[slot, words + word] == peeling.entered[depth, word]
    return peeling.memo_least[slot] if is_same and meets(left, left) else 0.0


@inlined
def _remember(peeling: Peeling, depth: int) -> None:
    slot, words = _slot(peeling, depth), peeling.left.shape[1]
    for word in range(words):
        peeling.memo_keys[slot, word] = peeling.left[depth, word]
        peeling.memo_keys[slot, words + word] = peeling.entered[depth, word]
    peeling.memo_least[slot] = peeling.least[depth] - peeling.spent[depth]
