"""Tables over all subsets of a few nodes, for the least cost or for the logarithm of a total.

`combine` is `np.minimum` or `np.logaddexp`, and `nothing` is what it ignores.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dagsmith.runtime.arrays import Floats, Longs
from dagsmith.runtime.run import Run


class Semiring(NamedTuple):
    combine: np.ufunc
    nothing: float


LEAST, TOTAL = Semiring(np.minimum, np.inf), Semiring(np.logaddexp, -np.inf)


def without_bit(masks: Longs, bit: int) -> Longs:
    """Sets that lack a node, renumbered as subsets of the other nodes."""
    low = (1 << bit) - 1
    return masks & low | masks >> 1 & ~low


def over_subsets(table: Floats, ring: Semiring) -> Floats:
    """Combine into each entry those of all its subsets, in place."""
    for bit in range(len(table).bit_length() - 1):
        pairs = table.reshape(-1, 2, 1 << bit)
        ring.combine(pairs[:, 1], pairs[:, 0], out=pairs[:, 1])
    return table


def best_within(node: int, size: int, masks: Longs, values: Floats, ring: Semiring) -> Floats:
    """For each set of the other nodes, the combined value of the node's parent sets inside it."""
    table = np.full(2 ** (size - 1), ring.nothing)
    ring.combine.at(table, without_bit(masks, node), values)
    return over_subsets(table, ring)


def over_orders(
    within: Sequence[Floats], ring: Semiring, run: Run, *, is_last: bool = False
) -> Floats:
    """For each set, the combined value of its nodes over all their orders.

    They come before the other nodes, or after them if `is_last`.
    """
    size = len(within)
    table, everyone = np.full(2**size, ring.nothing), 2**size - 1
    table[0] = 0.0
    for layer in _layers(size):
        for node, values in enumerate(within):
            run.check()
            sets = layer[layer >> node & 1 == 0]
            larger = sets | 1 << node
            parents = without_bit(everyone ^ larger if is_last else sets, node)
            table[larger] = ring.combine(table[larger], table[sets] + values[parents])
    return table


def around(node: int, masks: Longs, first: Floats, last: Floats, ring: Semiring) -> Floats:
    """For each of the node's parent sets, the combined value of the other nodes in all the orders
    that it fits. `first` and `last` are from `over_orders`."""
    before, after = (each.reshape(-1, 2, 1 << node)[:, 0].ravel() for each in (first, last))
    # Indexed by complements, a table over subsets is one over supersets.
    return over_subsets(before[::-1] + after, ring)[::-1][without_bit(masks, node)]


def _layers(size: int) -> Iterator[Longs]:
    sizes = np.bitwise_count(np.arange(2**size))
    for count in range(size):
        yield np.flatnonzero(sizes == count)
