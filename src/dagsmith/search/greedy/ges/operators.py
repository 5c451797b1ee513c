"""Insertion and deletion (Chickering 2002), and turning (Hauser and Bühlmann 2012)."""

from typing import NamedTuple

import numpy as np

from dagsmith.graph.descent import find_descendants
from dagsmith.graph.pdag import Pdag, toggle_arc, toggle_direction
from dagsmith.runtime.arrays import Ints, Longs
from dagsmith.runtime.bits import lowest_bit, widen
from dagsmith.runtime.bitsets import count_outside, flip, has, list_members
from dagsmith.runtime.compile import inlined, kernel, routine
from dagsmith.search.greedy.ges.stances import END, Stances
from dagsmith.search.problem import TIE

INSERT, DELETE, TURN = range(3)


class Operator(NamedTuple):
    """`other` joins or leaves the family in the node's `row`. A turn also takes the node out of
    the family in `other_row`."""

    gain: float
    node: int
    other: int
    row: int
    other_row: int


class Scratch(NamedTuple):
    descendants: Longs
    chosen: Longs
    seen: Longs
    listed: Ints
    queue: Ints


def new_scratch(pdag: Pdag) -> Scratch:
    chosen, seen = np.zeros((2, len(pdag.spare)), np.int64)
    listed, queue = np.zeros((2, len(pdag.awake)), np.int32)
    return Scratch(np.zeros_like(pdag.parents), chosen, seen, listed, queue)


@kernel
def best_operator(
    pdag: Pdag, stances: Stances, scratch: Scratch, kind: int, failed: Longs
) -> tuple[float, int, int, int, int]:
    """The fields of the best valid `Operator` of a kind that gains. Its node is END if none does.

    `failed` lists the row and other node of those to pass over.
    """
    if kind == INSERT:
        find_descendants(pdag, scratch.descendants)
    best = (TIE, END, END, END, END)
    for node in range(len(stances.first)):
        row = stances.first[node]
        while row != END:
            _choose_candidates(pdag, stances, scratch, kind, node, row)
            for other in list_members(scratch.chosen, scratch.listed):
                gain, other_row = stances.gains[row, other], END
                if kind == TURN:
                    other_row = _turned_row(pdag, stances, node, row, widen(other))
                    gain = -np.inf if other_row == END else gain + stances.gains[other_row, node]
                if gain > best[0] + TIE and not _is_listed(failed, row, widen(other)):
                    found = (gain, node, widen(other), row, other_row)
                    if _is_valid(pdag, scratch, kind, node, widen(other), stances.family[row]):
                        best = found
            row = stances.following[row]
    return best


@inlined
def _choose_candidates(
    pdag: Pdag, stances: Stances, scratch: Scratch, kind: int, node: int, row: int
) -> None:
    for place in range(len(scratch.chosen)):
        family, promising = stances.family[row, place], stances.promising[row, place]
        adjacent = pdag.adjacent[node, place]
        if kind == INSERT:
            scratch.chosen[place] = promising & ~adjacent & ~scratch.descendants[node, place]
        else:
            scratch.chosen[place] = promising & family if kind == DELETE else adjacent & ~family


@inlined
def _turned_row(pdag: Pdag, stances: Stances, node: int, row: int, other: int) -> int:
    """The stance of `other` whose clique is the node and its parents, as far as they are
    undirected neighbours of `other`."""
    found = stances.first[other]
    while found != END:
        differences = 0
        for place in range(len(pdag.spare)):
            wanted = stances.family[row, place] | (place == node >> 6) << (node & 63)
            wanted &= pdag.undirected[other, place] if has(pdag.undirected[other], node) else 0
            differences |= stances.family[found, place] ^ (wanted | pdag.parents[other, place])
        if differences == 0:
            break
        found = stances.following[found]
    return found


@inlined
def _is_listed(failed: Longs, row: int, other: int) -> bool:
    is_found = False
    for entry in range(len(failed)):
        is_found |= failed[entry, 0] == row and failed[entry, 1] == other
    return is_found


@routine
def _is_valid(
    pdag: Pdag, scratch: Scratch, kind: int, node: int, other: int, family: Longs
) -> bool:
    beside = pdag.undirected[node]
    if kind == DELETE:
        return count_outside(family, beside, pdag.adjacent[other]) == has(beside, other)
    if kind == TURN and has(beside, other):
        # Otherwise the arc is covered, and turning it stays within the class.
        return count_outside(family, beside, pdag.adjacent[other]) > 0
    return not _has_open_path(pdag, scratch, node, other, family, kind == TURN)


@inlined
def _has_open_path(
    pdag: Pdag, scratch: Scratch, node: int, other: int, family: Longs, is_turned: bool
) -> bool:
    """Whether a path that never goes against an arc leads from the node to `other`, around the
    family. For a turn, it must not be the arc itself, nor end in an edge."""
    seen, queue = scratch.seen, scratch.queue
    for place in range(len(seen)):
        seen[place] = family[place] | (pdag.undirected[other, place] if is_turned else 0)
    flip(seen, node)
    flip(seen, other)
    queue[0], done, queued = node, 0, 1
    while done < queued:
        reached = queue[done]
        if done and (has(pdag.parents[other], reached) or has(pdag.undirected[other], reached)):
            return True
        for place in range(len(seen)):
            word = (pdag.children[reached, place] | pdag.undirected[reached, place]) & ~seen[place]
            seen[place] |= word
            while word:
                queue[queued] = place * 64 + lowest_bit(word)
                queued, word = queued + 1, word & word - 1
        done += 1
    return False


@kernel
def take_stance(pdag: Pdag, node: int, family: Longs) -> None:
    """Direct the node's edges so that exactly the family are its parents."""
    for other in list_members(pdag.undirected[node], pdag.listed[0]):
        if has(family, other):
            toggle_direction(pdag, widen(other), node)
        else:
            toggle_direction(pdag, node, widen(other))


@kernel
def change_arc(dag: Pdag, scratch: Scratch, node: int, other: int) -> bool:
    """Make `other` a parent of the node, or no longer one. Returns whether that leaves a DAG."""
    if has(dag.children[node], other):
        toggle_arc(dag, node, other)
    toggle_arc(dag, other, node)
    return find_descendants(dag, scratch.descendants)
