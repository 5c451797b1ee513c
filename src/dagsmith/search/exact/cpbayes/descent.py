"""Depth-first branch and bound over orders. The search is a loop, so that it can pause."""

from typing import NamedTuple

import numpy as np

from dagsmith.runtime.arrays import Floats, Longs
from dagsmith.runtime.bits import is_raised, lowest_bit, widen
from dagsmith.runtime.bitsets import flip, has
from dagsmith.runtime.compile import inlined, kernel, routine
from dagsmith.search.exact.choices import NO_COLUMN, Choices, cheapest_without
from dagsmith.search.exact.cpbayes.clusters import Pool, cluster_bound, new_pool
from dagsmith.search.exact.cpbayes.domains import (
    Domains,
    copy_set,
    new_domains,
    propagate_acyclicity,
    swap,
)
from dagsmith.search.exact.cpbayes.prefixes import (
    Cache,
    Prefix,
    is_dominated,
    new_cache,
    new_prefix,
    was_met,
)
from dagsmith.search.exact.patterns import Patterns

PAUSED, IMPROVED, EXHAUSTED = range(3)
LENGTH, WORK = range(2)
_UNOPENED = -1


class Descent(NamedTuple):
    """The arrays of its own are by length of the prefix."""

    domains: Domains
    pool: Pool
    prefix: Prefix
    cache: Cache
    patterns: Patterns
    counts: Longs
    live: Longs  # [length, node]: the size of its domain.
    entries: Longs  # [length, group]: into the patterns.
    bound: Floats
    queue: Longs  # [length, rank]: a node to try next, as depth * size + node.
    queued: Longs
    tried: Longs
    offered: Longs  # By node alone: the column behind `prefix.offer`.


def new_descent(choices: Choices, patterns: Patterns, cache_slots: int) -> Descent:
    size = choices.size
    return Descent(
        new_domains(choices),
        new_pool(size),
        new_prefix(choices),
        new_cache(size, cache_slots),
        patterns,
        counts=np.zeros(2, np.int64),
        live=np.tile(np.bincount(choices.owner[choices.real], minlength=size), (size + 1, 1)),
        entries=np.tile(patterns.whole, (size + 1, 1)),
        bound=np.zeros(size + 1),
        queue=np.zeros((size + 1, size), np.int64),
        queued=np.full(size + 1, _UNOPENED),
        tried=np.zeros(size + 1, np.int64),
        offered=np.zeros(size, np.int64),
    )


@kernel
def descend(descent: Descent, cutoff: float, most_work: int, stop_flag: Longs) -> int:
    """Search on. After IMPROVED, `prefix.order` is a whole order that costs less than `cutoff`."""
    counts, size = descent.counts, len(descent.offered)
    counts[WORK] = 0
    while counts[WORK] < most_work and not is_raised(stop_flag):
        length = counts[LENGTH]
        if length < 0:
            return EXHAUSTED
        if length == size:
            counts[LENGTH] -= 1
            return IMPROVED
        if descent.queued[length] == _UNOPENED:
            descent.queued[length] = descent.tried[length] = 0
            if _propagate(descent, length, cutoff, stop_flag):
                _queue_nodes(descent, length)
        elif descent.tried[length] == descent.queued[length] or descent.bound[length] >= cutoff:
            counts[LENGTH] -= 1
        else:
            depth, node = divmod(descent.queue[length, descent.tried[length]], size)
            descent.tried[length] += 1
            descent.prefix.depth[node] = depth
            counts[LENGTH] += _place(descent, length, node, cutoff)
            counts[WORK] += 200
    return PAUSED


@routine
def _place(descent: Descent, length: int, node: int, cutoff: float) -> bool:
    """Extend the prefix, unless one of the quick tests rules that out."""
    prefix, patterns, entries = descent.prefix, descent.patterns, descent.entries[length + 1]
    copy_set(descent.entries[length], entries)
    entries[patterns.group[node]] -= patterns.bit[node]
    bound = spent = prefix.spent[length] + prefix.offer[length, node]
    for entry in entries:
        bound += patterns.least[entry]
    if bound >= cutoff or is_dominated(prefix, descent.domains.choices, length, node):
        return False
    copy_set(prefix.unplaced[length], prefix.unplaced[length + 1])
    flip(prefix.unplaced[length + 1], node)
    if length + 1 < len(prefix.order) and was_met(
        descent.cache, prefix.unplaced[length + 1], spent
    ):
        return False
    prefix.order[length], prefix.spent[length + 1] = node, spent
    copy_set(descent.live[length], descent.live[length + 1])
    descent.queued[length + 1] = _UNOPENED
    return True


@routine
def _propagate(descent: Descent, length: int, cutoff: float, stop_flag: Longs) -> bool:
    """Delete the columns that no better completion takes. False if there is no such completion."""
    domains, prefix, live = descent.domains, descent.prefix, descent.live[length]
    unplaced, choices = prefix.unplaced[length], domains.choices
    for node in range(len(live)):
        if has(unplaced, node):
            column = descent.offered[node] = cheapest_without(choices, node, unplaced)
            prefix.offer[length, node] = np.inf if column == NO_COLUMN else choices.cost[column]
            if column != NO_COLUMN:  # The node will never take a later column than this one.
                _delete(domains, live, node, column, np.inf)
            descent.counts[WORK] += 500 + 60 * live[node]
    room = cutoff - prefix.spent[length]
    bound = cluster_bound(domains, descent.pool, live, unplaced, room, stop_flag)
    descent.bound[length] = prefix.spent[length] + bound
    if bound >= room:
        return False
    for node in range(len(live)):
        if has(unplaced, node):
            _delete(domains, live, node, len(choices.cost), room - bound)
    propagate_acyclicity(domains, live, unplaced, stop_flag)
    return True


@inlined
def _delete(domains: Domains, live: Longs, node: int, last: int, dearest: float) -> None:
    """Delete the columns after `last`, and those whose reduced cost is over `dearest`."""
    first = domains.choices.first[node]
    for place in range(first + live[node] - 1, first - 1, -1):
        column = widen(domains.values[place])
        if column > last or domains.reduced[column] > dearest:
            live[node] -= 1
            swap(domains, place, first + live[node])


@routine
def _queue_nodes(descent: Descent, length: int) -> None:
    """Queue the nodes whose best set within the prefix is live, shallowest first.

    One that has nothing better to wait for is placed without branching.
    """
    domains, prefix, queue = descent.domains, descent.prefix, descent.queue[length]
    size, queued = len(queue), 0
    for node in range(size):
        if not has(prefix.unplaced[length], node):
            continue
        first, column, is_live = domains.choices.first[node], descent.offered[node], False
        for value in domains.values[first : first + descent.live[length, node]]:
            is_live |= value == column
        if not is_live:
            continue
        key = _depth(prefix, domains.choices, column) * size + node
        if descent.live[length, node] == 1:
            queue[0], queued = key, 1
            break
        place, queued = queued, queued + 1
        while place > 0 and queue[place - 1] > key:
            queue[place], place = queue[place - 1], place - 1
        queue[place] = key
    descent.queued[length] = queued
    prefix.rank[length, :] = size
    for rank in range(queued):
        prefix.rank[length, queue[rank] % size] = rank


@inlined
def _depth(prefix: Prefix, choices: Choices, column: int) -> int:
    depth = 0
    for word in range(len(choices.parents)):
        members = choices.parents[word, column]
        while members:
            depth = max(depth, prefix.depth[64 * word + lowest_bit(members)] + 1)
            members &= members - 1
    return depth
