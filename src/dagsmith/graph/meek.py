"""Meek's rules (1995): directing every edge whose reverse would add a cycle or a v-structure."""

from dagsmith.graph.pdag import Pdag, toggle_direction
from dagsmith.runtime.arrays import Longs
from dagsmith.runtime.bitsets import count_outside, has, list_members, meets
from dagsmith.runtime.compile import inlined, kernel


@kernel
def complete(pdag: Pdag, settled: Longs, is_member: bool) -> None:
    """Direct the edges that are `settled`, as parents by child, and all that follow from the arcs.

    If the graph is a DAG that `is_member` of a class, only its v-structures count as arcs.
    """
    for head in range(len(settled)):
        if is_member:
            _keep_v_structures(pdag, head)
    for head in range(len(settled)):
        pdag.awake[head] = True
        for tail in list_members(pdag.undirected[head], pdag.listed[0]):
            if has(settled[head], tail):
                toggle_direction(pdag, tail, head)
    is_changing = True
    while is_changing:
        is_changing = False
        for head in range(len(settled)):
            if pdag.awake[head]:
                pdag.awake[head] = False
                is_changing |= _direct_towards(pdag, head)


@inlined
def _keep_v_structures(pdag: Pdag, head: int) -> None:
    parents = pdag.parents[head]
    for tail in list_members(parents, pdag.listed[0]):
        # A parent that is adjacent to all the others is no witness for them, and may go at once.
        if count_outside(parents, parents, pdag.adjacent[tail]) == 1:
            toggle_direction(pdag, tail, head)


@inlined
def _direct_towards(pdag: Pdag, head: int) -> bool:
    is_changed = False
    for tail in list_members(pdag.undirected[head], pdag.listed[0]):
        if _is_forced(pdag, tail, head):
            toggle_direction(pdag, tail, head)
            is_changed = pdag.awake[head] = True
    if is_changed:
        # A rule that uses a new arc directs an edge into its head or a neighbour of that.
        for node in list_members(pdag.adjacent[head], pdag.listed[0]):
            pdag.awake[node] = True
    return is_changed


@inlined
def _is_forced(pdag: Pdag, tail: int, head: int) -> bool:
    """Whether any of rules 1 to 4, in that order, directs the edge."""
    parents, adjacent, beside = pdag.parents, pdag.adjacent, pdag.undirected[tail]
    if count_outside(parents[tail], parents[tail], adjacent[head]):
        return True
    if meets(pdag.children[tail], parents[head]):
        return True
    for middle in list_members(parents[head], pdag.listed[1]):
        if has(beside, middle) and count_outside(beside, parents[head], adjacent[middle]) > 1:
            return True
        if has(adjacent[tail], middle) and count_outside(beside, parents[middle], adjacent[head]):
            return True
    return False
