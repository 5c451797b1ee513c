"""Recombination: the best network that takes each family from one of two given networks.

Two good networks are each better in different places. Taking a node's family from the second
may close a cycle, unless another node is taken too. Given such implications, the best choice is
a closure of greatest weight, which is a minimum cut (Picard 1976). Implications are found as
cycles appear. Both networks obey them all, so the result is at least as good as either.
"""

from typing import NamedTuple

import numpy as np

from dagsmith.runtime.arrays import Flags, Floats, Indices, Ints, Longs
from dagsmith.runtime.bits import is_raised, widen
from dagsmith.runtime.compile import inlined, kernel, routine
from dagsmith.search.problem import TIE

_NONE = -1
_IMPLICATIONS_A_NODE = 8


class Pair(NamedTuple):
    """Set s has the members `parents[first_parent[s] : first_parent[s + 1]]`; the two networks
    give each node's set."""

    first_parent: Indices
    parents: Indices
    ours: Indices
    theirs: Indices


class _Cut(NamedTuple):
    """Implication i is the arcs 2i (forward, of unlimited capacity) and 2i + 1 (backward).

    `surplus` is what a node gains by being taken, less the flow that it has sent to the losers.
    """

    surplus: Floats
    taken: Flags
    first_arc: Longs
    next_arc: Longs
    head: Longs
    capacity: Floats
    arcs: Longs


class _Search(NamedTuple):
    """Scratch for breadth-first search. `via` is _NONE between searches."""

    queue: Longs
    via: Longs
    children: Longs
    spent: Flags


def merged_order(pair: Pair, gain: Floats, stop_flag: Longs) -> Ints | None:
    """An order that fits the best mixture, or None if the search for it was given up.

    `gain` is what each node gains by taking their set.
    """
    size = len(pair.ours)
    arcs = 2 * _IMPLICATIONS_A_NODE * size
    cut = _Cut(
        surplus=gain.copy(),
        taken=np.zeros(size, np.bool_),
        first_arc=np.full(size, _NONE),
        next_arc=np.empty(arcs, np.int64),
        head=np.empty(arcs, np.int64),
        capacity=np.empty(arcs),
        arcs=np.zeros(1, np.int64),
    )
    search = _Search(
        np.empty(size, np.int64),
        np.full(size, _NONE),
        np.empty(size, np.int64),
        np.empty(size, np.bool_),
    )
    order = np.empty(size, np.int32)
    return order if _merge(pair, gain, cut, search, order, stop_flag) else None


@kernel
def _merge(
    pair: Pair, gain: Floats, cut: _Cut, search: _Search, order: Ints, stop_flag: Longs
) -> bool:
    size = len(order)
    for node in range(size):
        for parent in pair.parents[_members(pair, pair.theirs[node])]:
            if _holds(pair, pair.ours[parent], node) and cut.arcs[0] < len(cut.head):
                _imply(cut, node, widen(parent))
    while cut.arcs[0] < len(cut.head) and not is_raised(stop_flag):
        _take_closure(cut, search)
        if _sort(pair, cut.taken, search, order):
            return True
        for node in range(size):
            search.spent[node] = search.children[node] == 0
        for node in range(size):
            if cut.taken[node] and not search.spent[node] and cut.arcs[0] < len(cut.head):
                _break_cycle(pair, gain, cut, search, node)
    return False


@inlined
def _members(pair: Pair, number: int) -> slice:
    return slice(pair.first_parent[number], pair.first_parent[number + 1])


@inlined
def _mixed(pair: Pair, taken: Flags, node: int) -> slice:
    return _members(pair, pair.theirs[node] if taken[node] else pair.ours[node])


@inlined
def _holds(pair: Pair, number: int, node: int) -> bool:
    found = False
    for member in pair.parents[_members(pair, number)]:
        found |= member == node
    return found


@inlined
def _imply(cut: _Cut, cause: int, effect: int) -> None:
    for tail, head, capacity in ((cause, effect, np.inf), (effect, cause, 0.0)):
        arc = cut.arcs[0]
        cut.head[arc], cut.capacity[arc] = head, capacity
        cut.next_arc[arc], cut.first_arc[tail] = cut.first_arc[tail], arc
        cut.arcs[0] += 1


@routine
def _take_closure(cut: _Cut, search: _Search) -> None:
    """Send each surplus to the losses it implies. Whatever a leftover surplus reaches is taken."""
    for node in range(len(cut.taken)):
        cut.taken[node] = False
    for source in range(len(cut.taken)):
        while cut.surplus[source] > TIE and not cut.taken[source]:
            search.queue[0], done, reached, sink = source, 0, 1, _NONE
            while done < reached and sink == _NONE:
                arc = cut.first_arc[search.queue[done]]
                done += 1
                while arc != _NONE:
                    node = cut.head[arc]
                    fresh = search.via[node] == _NONE and node != source and not cut.taken[node]
                    if fresh and cut.capacity[arc] > 0:
                        search.via[node], search.queue[reached] = arc, node
                        reached += 1
                        if cut.surplus[node] < 0:
                            sink = node
                    arc = cut.next_arc[arc]
            if sink != _NONE:
                _augment(cut, search.via, source, sink)
            for node in search.queue[:reached]:
                search.via[node] = _NONE
                cut.taken[node] = sink == _NONE


@inlined
def _augment(cut: _Cut, via: Longs, source: int, sink: int) -> None:
    flow, node = min(cut.surplus[source], -cut.surplus[sink]), sink
    while node != source:
        flow, node = min(flow, cut.capacity[via[node]]), cut.head[via[node] ^ 1]
    cut.surplus[source] -= flow
    cut.surplus[sink] += flow
    node = sink
    while node != source:
        cut.capacity[via[node]] -= flow
        cut.capacity[via[node] ^ 1] += flow
        node = cut.head[via[node] ^ 1]


@routine
def _sort(pair: Pair, taken: Flags, search: _Search, order: Ints) -> bool:
    """Peel childless nodes into `order` from its end. Nodes on or above a cycle keep children."""
    size = len(order)
    for node in range(size):
        search.children[node] = 0
    for node in range(size):
        for parent in pair.parents[_mixed(pair, taken, node)]:
            search.children[parent] += 1
    free = size
    for node in range(size):
        if search.children[node] == 0:
            free -= 1
            order[free] = node
    place = size
    while place > free:
        place -= 1
        for parent in pair.parents[_mixed(pair, taken, widen(order[place]))]:
            search.children[parent] -= 1
            if search.children[parent] == 0:
                free -= 1
                order[free] = parent
    return free == 0


@routine
def _break_cycle(pair: Pair, gain: Floats, cut: _Cut, search: _Search, start: int) -> None:
    """Rule out the shortest cycle through `start` among the nodes that are not yet spent."""
    search.queue[0], done, reached = start, 0, 1
    last = _NONE
    while done < reached and last == _NONE:
        child = search.queue[done]
        done += 1
        for parent in pair.parents[_mixed(pair, cut.taken, child)]:
            if parent == start:
                last = child
            elif search.via[parent] == _NONE and not search.spent[parent]:
                search.via[parent], search.queue[reached] = child, parent
                reached += 1

    if last != _NONE:
        # The cycle has an arc that we lack and one that they lack. Tie the two cheapest ends.
        cause, effect, parent, child = _NONE, _NONE, start, last
        while not search.spent[child]:
            search.spent[child] = True
            if not _holds(pair, pair.ours[child], parent):
                cause = child if cause == _NONE or gain[child] < gain[cause] else cause
            elif not _holds(pair, pair.theirs[child], parent):
                effect = child if effect == _NONE or gain[child] > gain[effect] else effect
            parent, child = child, last if child == start else search.via[child]
        _imply(cut, cause, effect)
    for node in search.queue[:reached]:
        search.via[node] = _NONE
