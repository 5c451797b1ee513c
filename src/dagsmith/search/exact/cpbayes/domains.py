"""The parent sets that each node may still take, and the propagation of acyclicity over them
(Trösser, de Givry and Katsirelos 2021)."""

from typing import NamedTuple

import numpy as np

from dagsmith.runtime.arrays import Floats, Ints, Longs
from dagsmith.runtime.bits import is_raised, lowest_bit, widen
from dagsmith.runtime.bitsets import flip, has
from dagsmith.runtime.compile import inlined, routine
from dagsmith.search.exact.choices import Choices, overlap


class Domains(NamedTuple):
    """A node's live columns lead its run of `values`. Deleting one swaps it behind them, so
    restoring a count undoes any number of deletions."""

    choices: Choices
    values: Ints
    reduced: Floats  # By column.
    stuck: Longs  # Scratch sets of nodes, like the next.
    trial: Longs


def new_domains(choices: Choices) -> Domains:
    columns, words = len(choices.cost), len(choices.parents)
    values = np.arange(columns, dtype=np.int32)
    return Domains(choices, values, np.zeros(columns), *np.zeros((2, words), np.int64))


@inlined
def swap(domains: Domains, one: int, other: int) -> None:
    domains.values[one], domains.values[other] = domains.values[other], domains.values[one]


@inlined
def copy_set(source: Longs, target: Longs) -> None:
    for word in range(len(source)):
        target[word] = source[word]


@routine
def peel(domains: Domains, counts: Longs, nodes: Longs, held: int) -> bool:
    """Keep removing any node but `held` that has a column, among its first `counts`, with no
    parent left in the set. True if some node remains."""
    is_shrinking, remains = True, False
    while is_shrinking:
        is_shrinking = remains = False
        for word in range(len(nodes)):
            members = nodes[word]
            while members:
                node, members = 64 * word + lowest_bit(members), members & members - 1
                if node != held and _can_leave(domains, node, counts[node], nodes):
                    flip(nodes, node)
                    is_shrinking = True
                else:
                    remains = True
    return remains


@inlined
def _can_leave(domains: Domains, node: int, count: int, nodes: Longs) -> bool:
    first = domains.choices.first[node]
    for column in domains.values[first : first + count]:
        if overlap(domains.choices, widen(column), nodes) == 0:
            return True
    return False


@routine
def propagate_acyclicity(domains: Domains, live: Longs, unplaced: Longs, stop_flag: Longs) -> None:
    """Delete each set that holds a node which cannot be placed before the set's owner."""
    for node in range(len(live)):
        if has(unplaced, node) and not is_raised(stop_flag):
            copy_set(unplaced, domains.stuck)
            peel(domains, live, domains.stuck, node)
            first = domains.choices.first[node]
            for place in range(first + live[node] - 1, first - 1, -1):
                if overlap(domains.choices, widen(domains.values[place]), domains.stuck):
                    live[node] -= 1
                    swap(domains, place, first + live[node])
