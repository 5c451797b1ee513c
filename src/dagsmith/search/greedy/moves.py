"""A DAG that changes by one arc at a time, with the gain of every move at hand."""

from typing import NamedTuple

import numpy as np

from dagsmith.graph.descent import admit_arc, find_descendants
from dagsmith.graph.pdag import Pdag, new_pdag, toggle_arc
from dagsmith.runtime.arrays import Flags, Floats, Ints, Longs
from dagsmith.runtime.bits import lowest_bit, widen
from dagsmith.runtime.bitsets import assign, has, list_members, meets
from dagsmith.runtime.compile import inlined, routine
from dagsmith.search.greedy.gains import Gauge, measure
from dagsmith.search.problem import TIE

# A toggle adds the arc from the other node to the child, or removes it.
TOGGLE, REVERSAL = range(2)
NO_MOVE = -1


class Position(NamedTuple):
    """No legal move of a kind gains more for a child than `ceiling[kind, child]`.

    So only the few children whose ceiling beats the best move so far need a closer look.
    """

    dag: Pdag
    earlier: Longs  # By node: those that the knowledge puts before it.
    ordered: Pdag  # The DAG with arcs from those too. It gives the descendants.
    descendants: Longs
    lost_descendants: Longs
    barred: Longs  # Pairs that may not be touched, in the rows of both nodes.
    local: Floats
    gains: Floats  # [child, other]
    ceiling: Floats
    turns: Longs  # Among moves that tie, that of the child whose turn comes first is made.
    listed: Ints
    kept: Longs  # The parents in the best DAG that the present walk has met.
    kept_local: Floats
    is_changed: Flags  # Since then.


def new_position(dag: Pdag, earlier: Longs, local: Floats, gains: Floats) -> Position:
    descendants, lost, barred = np.zeros((3, *dag.parents.shape), np.int64)
    size = len(local)
    return Position(
        dag,
        earlier,
        new_pdag(dag.parents | earlier),
        descendants,
        lost,
        barred,
        local,
        gains,
        ceiling=np.full((2, size), np.inf),
        turns=np.argsort(_mean_gains(gains), kind="stable"),
        listed=np.zeros(size, np.int32),
        kept=dag.parents.copy(),
        kept_local=local.copy(),
        is_changed=np.zeros(size, np.bool_),
    )


def _mean_gains(gains: Floats) -> np.ndarray:
    """An arc whose directions tie does best to leave the node with the stronger associations."""
    is_gain = gains > TIE
    totals = gains.sum(axis=1, where=is_gain)
    return (totals / np.maximum(is_gain.sum(axis=1), 1)).astype(np.float32)


@inlined
def gain_of(position: Position, kind: int, child: int, other: int) -> float:
    return position.gains[child, other] + (position.gains[other, child] if kind == REVERSAL else 0)


@inlined
def is_legal(position: Position, kind: int, child: int, other: int) -> bool:
    """Whether the move is not barred and closes no cycle. A reversal's arc must be present."""
    if has(position.barred[child], other):
        return False
    if kind == TOGGLE:
        return not has(position.descendants[child], other)
    for middle in list_members(position.ordered.parents[child], position.dag.listed[0]):
        if has(position.descendants[other], middle):
            return False
    return True


@routine
def best_move(position: Position, floor: float, first: int) -> tuple[int, int, int]:
    """The kind, child and other node of the best legal move that gains more than `floor`.

    The turns go round from `first`.
    """
    size, chosen = len(position.local), (NO_MOVE, NO_MOVE, NO_MOVE)
    for turn in range(size):
        child = position.turns[first + turn - (size if first + turn >= size else 0)]
        for kind in range(2):
            if position.ceiling[kind, child] > floor:
                other = _best_for(position, kind, child)
                if position.ceiling[kind, child] > floor:
                    floor, chosen = position.ceiling[kind, child] + TIE, (kind, child, other)
    return chosen


@inlined
def _best_for(position: Position, kind: int, child: int) -> int:
    """The other node of the child's best move, whose gain becomes its ceiling."""
    most, chosen = -np.inf, NO_MOVE
    if kind == TOGGLE:
        gains = position.gains[child]
        for other in range(len(gains)):
            if gains[other] > most and is_legal(position, kind, child, other):
                most, chosen = gains[other], other
    else:
        for parent in list_members(position.dag.parents[child], position.listed):
            gain = gain_of(position, kind, child, widen(parent))
            if gain > most and is_legal(position, kind, child, widen(parent)):
                most, chosen = gain, widen(parent)
    position.ceiling[kind, child] = most
    return chosen


@routine
def make_move(position: Position, gauge: Gauge, kind: int, child: int, other: int) -> None:
    is_added = not has(position.dag.parents[child], other)
    toggle(position, other, child)
    if kind == REVERSAL:
        toggle(position, child, other)
        refresh(position, gauge, other)
    refresh(position, gauge, child)
    if is_added:
        admit_arc(position.descendants, other, child)
    else:
        retrace(position)


@inlined
def toggle(position: Position, tail: int, head: int) -> None:
    toggle_arc(position.dag, tail, head)
    if not has(position.earlier[head], tail):
        toggle_arc(position.ordered, tail, head)


@routine
def refresh(position: Position, gauge: Gauge, child: int) -> None:
    """Measure a family that has changed."""
    position.local[child] = measure(
        gauge, child, position.dag.parents[child], position.gains[child]
    )
    position.is_changed[child] = True
    reopen(position, child)
    for below in list_members(position.dag.children[child], position.listed):
        position.ceiling[REVERSAL, below] = np.inf


@inlined
def reopen(position: Position, child: int) -> None:
    position.ceiling[TOGGLE, child] = position.ceiling[REVERSAL, child] = np.inf


@routine
def retrace(position: Position) -> None:
    """Find the descendants afresh, and lift the ceilings over the moves that lost paths free."""
    now, lost = position.descendants, position.lost_descendants
    for node in range(len(now)):
        assign(lost[node], now[node])
    find_descendants(position.ordered, now)
    for node in range(len(now)):
        for place in range(now.shape[1]):
            word = lost[node, place] = lost[node, place] & ~now[node, place]
            while word:
                gain = position.gains[node, place * 64 + lowest_bit(word)]
                position.ceiling[TOGGLE, node] = max(position.ceiling[TOGGLE, node], gain)
                word &= word - 1
        if meets(lost[node], lost[node]):
            for below in list_members(position.dag.children[node], position.listed):
                if meets(lost[node], position.ordered.parents[below]):
                    position.ceiling[REVERSAL, below] = np.inf


@routine
def keep_if_better(position: Position) -> bool:
    """Compare true scores: rounding in the gains could otherwise pass a circle off as a climb."""
    gain = 0.0
    for node in range(len(position.local)):
        gain += position.local[node] - position.kept_local[node]
    if gain > TIE:
        keep(position)
    return gain > TIE


@inlined
def keep(position: Position) -> None:
    for node in range(len(position.local)):
        if position.is_changed[node]:
            assign(position.kept[node], position.dag.parents[node])
            position.kept_local[node], position.is_changed[node] = position.local[node], False
