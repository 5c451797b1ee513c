"""The prefix of an order under search, and the rules that show it to be needless.

Orders are ranked as the search visits them. Every rule discards a prefix only for another of the
same nodes that is cheaper, or as cheap and visited earlier. So the first optimal order survives
them all, in any combination. Costs lie on a grid, which makes their sums exact.
"""

from typing import NamedTuple

import numpy as np

from dagsmith.runtime.arrays import Flags, Floats, Longs
from dagsmith.runtime.bitsets import flip
from dagsmith.runtime.chance import scramble
from dagsmith.runtime.compile import inlined
from dagsmith.runtime.packing import pack, unpack, words_for
from dagsmith.search.exact.choices import Choices, cost_without
from dagsmith.search.exact.cpbayes.domains import copy_set


class Prefix(NamedTuple):
    """Arrays are by length of the prefix first, and then by node."""

    order: Longs
    spent: Floats
    unplaced: Longs
    offer: Floats  # The cost of the node's best set within the prefix.
    rank: Longs  # When the node is tried as the next. One that is never tried ranks last.
    depth: Longs  # By node alone: the longest path to it.
    may_hold: Flags  # [child, parent]
    barred: Longs  # Scratch.


class Cache(NamedTuple):
    """The cheapest prefix met of each set of nodes. A set overwrites the one in its slot."""

    unplaced: Longs
    spent: Floats


def new_prefix(choices: Choices) -> Prefix:
    size = choices.size
    held = np.bitwise_or.reduceat(choices.parents, choices.first[:-1], axis=1)
    return Prefix(
        order=np.zeros(size, np.int64),
        spent=np.zeros(size + 1),
        unplaced=pack(np.ones((size + 1, size), np.bool_)),
        offer=np.zeros((size + 1, size)),
        rank=np.zeros((size + 1, size), np.int64),
        depth=np.zeros(size, np.int64),
        may_hold=unpack(held.T, size),
        barred=np.zeros(words_for(size), np.int64),
    )


def new_cache(size: int, slots: int) -> Cache:
    # No prefix that is looked up has every node placed, so zeros mark an empty slot.
    return Cache(np.zeros((slots, words_for(size)), np.int64), np.zeros(slots))


@inlined
def is_dominated(prefix: Prefix, choices: Choices, length: int, node: int) -> bool:
    """Whether `node` would do better at an earlier place than next.

    A tie counts if it was tried there first. Ranks go by depth and then by number, so that leaves
    one order for each DAG, and one direction for a covered arc between neighbours in the order.
    """
    others = 0.0
    for place in range(length - 1, -1, -1):
        passed = prefix.order[place]
        if prefix.may_hold[passed, node]:
            copy_set(prefix.unplaced[place], prefix.barred)
            flip(prefix.barred, node)
            others += cost_without(choices, passed, prefix.barred) - prefix.offer[place, passed]
        change = others + (prefix.offer[place, node] - prefix.offer[length, node])
        if change < 0 or (change == 0 and prefix.rank[place, node] < prefix.rank[place, passed]):
            return True
    return False


@inlined
def was_met(cache: Cache, unplaced: Longs, spent: float) -> bool:
    """Whether these nodes were placed as cheaply before. If not, they now have been."""
    key = 0
    for word in unplaced:
        key = scramble(key ^ word)
    slot, is_same = key & len(cache.spent) - 1, True
    for word in range(len(unplaced)):
        is_same &= cache.unplaced[slot, word] == unplaced[word]
    if is_same and cache.spent[slot] <= spent:
        return True
    copy_set(unplaced, cache.unplaced[slot])
    cache.spent[slot] = spent
    return False
