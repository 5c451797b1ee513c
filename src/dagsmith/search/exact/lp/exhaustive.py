"""Finding violated cluster rows exactly, by branch and bound.

A cluster grows from its lowest node. The search takes a member's set that has no parent inside
yet, and either brings one of those parents in or keeps it out. A set with all its parents kept
out counts against the row for good, and a weight of 1 ends the branch.
"""

from typing import NamedTuple

import numpy as np

from dagsmith.runtime.arrays import Floats, Longs
from dagsmith.runtime.bitsets import flip
from dagsmith.runtime.compile import inlined, kernel
from dagsmith.runtime.packing import words_for
from dagsmith.search.exact.lp.separation import LEAST_VIOLATION
from dagsmith.search.exact.lp.support import Support
from dagsmith.search.exact.lp.tableau import Cuts, new_cuts

_OPEN, _INSIDE, _OUTSIDE = range(3)
_NOBODY = -1


class _Search(NamedTuple):
    fate: Longs
    decided: Longs  # A stack of nodes.
    urgency: Floats
    steps_left: Longs


def find_all_cuts(support: Support, most_steps: int) -> tuple[Cuts, int]:
    """For each node, a violated cluster whose lowest member it is, and the work done.

    Unless the steps run out, no result means that no cluster row is violated.
    """
    size = support.size
    fate, decided = np.zeros((2, size), np.int64)
    search = _Search(fate, decided, np.zeros(size), np.array([most_steps]))
    found = new_cuts(size, words_for(size))
    found.least[:] = 1
    count = _search_from_each_node(support, search, found)
    return found.pick(slice(count)), int(most_steps - search.steps_left[0]) * 8


@kernel
def _search_from_each_node(support: Support, search: _Search, found: Cuts) -> int:
    count, fate = 0, search.fate
    for lowest in range(len(fate)):
        fate[:lowest], fate[lowest:] = _OUTSIDE, _OPEN
        fate[lowest], search.decided[0], depth = _INSIDE, lowest, 1
        while depth > 0 and search.steps_left[0] > 0:
            lost, light, node = _survey(support, search, depth)
            if light < 1 - LEAST_VIOLATION:
                for member in search.decided[:depth]:
                    if fate[member] == _INSIDE:
                        flip(found.cluster[count], member)
                count += 1
                break
            if lost < 1 - LEAST_VIOLATION and node != _NOBODY:
                fate[node], search.decided[depth], depth = _INSIDE, node, depth + 1
                continue
            while fate[search.decided[depth - 1]] == _OUTSIDE:
                depth -= 1
                fate[search.decided[depth]] = _OPEN
            fate[search.decided[depth - 1]] = _OUTSIDE
            depth -= depth == 1
    return count


@inlined
def _survey(support: Support, search: _Search, depth: int) -> tuple[float, float, int]:
    """The weight of the members' sets that cannot have a parent inside, that of those that have
    none yet, and the undecided node that most of the difference waits for."""
    lost, light, best, fate = 0.0, 0.0, _NOBODY, search.fate
    search.urgency[:] = 0
    for member in search.decided[:depth]:
        if fate[member] != _INSIDE:
            continue
        for number in range(support.first_set[member], support.first_set[member + 1]):
            parents = support.parents[
                support.first_parent[number] : support.first_parent[number + 1]
            ]
            search.steps_left[0] -= 1
            undecided, is_hit = 0, False
            for parent in parents:
                undecided += fate[parent] == _OPEN
                is_hit |= fate[parent] == _INSIDE
            if is_hit:
                continue
            light += support.weight[number]
            lost += support.weight[number] * (undecided == 0)
            for parent in parents:
                if fate[parent] == _OPEN:
                    search.urgency[parent] += support.weight[number] / undecided**2
                    if best == _NOBODY or search.urgency[parent] > search.urgency[best]:
                        best = parent
    return lost, light, best
