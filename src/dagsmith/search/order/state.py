"""An order of the nodes with the best network that fits it."""

from typing import NamedTuple

import numpy as np

from dagsmith.runtime.arrays import Indices, Ints, Longs
from dagsmith.runtime.bits import widen
from dagsmith.runtime.compile import inlined, kernel
from dagsmith.search.order.index import OrderIndex, best_set, blocked_from, window


class OrderState(NamedTuple):
    """`chosen[node]` is the node's best set among its predecessors, and `blocked[node]` the
    signature of its signed parents that are not among them."""

    order: Ints
    position: Ints
    chosen: Indices
    blocked: Longs


class Ranked(NamedTuple):
    """A snapshot of a state. `chosen` is valid only for the index that it was scored on."""

    score: float
    order: Ints
    chosen: Indices


def new_state(size: int) -> OrderState:
    order = np.arange(size, dtype=np.int32)
    return OrderState(order, order.copy(), np.zeros(size, np.uint32), np.zeros(size, np.int64))


@kernel
def adopt(index: OrderIndex, state: OrderState, wanted: Ints) -> int:
    """Take the order `wanted`, but put off any node until one of its sets fits and those that
    it must follow are placed.

    Returns how many nodes were placed. Placing a node never hinders another, so fewer than all
    means that the table has no acyclic solution.
    """
    size = len(wanted)
    for node in range(size):
        state.position[node] = size
    placed, placed_before = 0, -1
    while placed_before < placed < size:
        placed_before = placed
        for node in wanted:
            if state.position[node] < size or window(index, state.position, widen(node))[0] == size:
                continue
            blocked = blocked_from(index, state.position, node, placed)
            number = best_set(index, state.position, widen(index.first_set[node]), blocked, placed)
            if index.score[number] > -np.inf:
                state.order[placed], state.position[node] = node, placed
                state.chosen[node], state.blocked[node] = number, blocked
                placed += 1
    return placed


@inlined
def copy_order(source: Ints, target: Ints) -> None:
    for place in range(len(source)):
        target[place] = source[place]
