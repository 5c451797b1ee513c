"""ELSA's cluster bound: dual ascent on the cluster rows, with no simplex.

Some member of a cluster takes no parent in it. The least reduced cost among such sets is added
to the bound, and taken off all of them.
"""

from typing import NamedTuple

import numpy as np

from dagsmith.runtime.arrays import Longs
from dagsmith.runtime.bits import is_raised, lowest_bit, popcount, widen
from dagsmith.runtime.bitsets import flip, has
from dagsmith.runtime.compile import inlined, routine
from dagsmith.runtime.packing import words_for
from dagsmith.search.exact.choices import overlap
from dagsmith.search.exact.cpbayes.domains import Domains, copy_set, peel, swap

_POOLED_A_NODE = 8
_SIZE, _TRIES, _GAINS = range(3)


class Pool(NamedTuple):
    """Clusters found earlier, smallest first."""

    used: Longs
    cluster: Longs
    record: Longs  # [cluster, _SIZE or _TRIES or _GAINS]
    free: Longs  # By node: how many of its live columns, the leading ones, have no reduced cost.


def new_pool(size: int) -> Pool:
    capacity = _POOLED_A_NODE * size
    return Pool(
        np.zeros(1, np.int64),
        np.zeros((capacity, words_for(size)), np.int64),
        np.zeros((capacity, 3), np.int64),
        np.zeros(size, np.int64),
    )


@routine
def cluster_bound(
    domains: Domains, pool: Pool, live: Longs, unplaced: Longs, room: float, stop_flag: Longs
) -> float:
    """A bound on what the unplaced nodes cost, which ends early on reaching `room` or at a stop."""
    bound = 0.0
    for node in range(len(live)):
        if has(unplaced, node):
            bound += _reset(domains, pool, node, live[node])
    for number in range(pool.used[0]):
        if bound >= room:
            return bound
        is_inside = True
        for word in range(len(unplaced)):
            is_inside &= pool.cluster[number, word] & ~unplaced[word] == 0
        if is_inside:
            gain = _charge(domains, pool, live, pool.cluster[number])
            pool.record[number, _TRIES] += 1
            pool.record[number, _GAINS] += gain > 0
            bound += gain
    while bound < room and not is_raised(stop_flag) and _find_cluster(domains, pool, unplaced):
        bound += _charge(domains, pool, live, domains.stuck)
        _remember(pool, domains.stuck)
    return bound


@inlined
def _reset(domains: Domains, pool: Pool, node: int, count: int) -> float:
    first, cost, least = domains.choices.first[node], domains.choices.cost, np.inf
    for column in domains.values[first : first + count]:
        least = min(least, cost[np.uint32(column)])
    pool.free[node] = 0
    for place in range(first, first + count):
        column = np.uint32(domains.values[place])
        domains.reduced[column] = cost[column] - least
        _promote(domains, pool, node, place)
    return least


@inlined
def _promote(domains: Domains, pool: Pool, node: int, place: int) -> None:
    if domains.reduced[np.uint32(domains.values[place])] == 0:
        swap(domains, place, domains.choices.first[node] + pool.free[node])
        pool.free[node] += 1


@routine
def _charge(domains: Domains, pool: Pool, live: Longs, cluster: Longs) -> float:
    """Three passes: over the free columns, which usually show that there is no gain; over the
    rest for the gain; and over those again to take it off."""
    gain = np.inf
    for stage in range(3):
        for word in range(len(cluster)):
            members = cluster[word]
            while members:
                node, members = 64 * word + lowest_bit(members), members & members - 1
                first, free = domains.choices.first[node], pool.free[node]
                for place in range(
                    first + free * (stage > 0), first + (live[node] if stage else free)
                ):
                    column = widen(np.uint32(domains.values[np.uint64(place)]))
                    if overlap(domains.choices, column, cluster):
                        continue
                    if stage == 0:
                        return 0.0
                    if stage == 1:
                        gain = min(gain, domains.reduced[column])
                    else:
                        domains.reduced[column] -= gain
                        _promote(domains, pool, node, place)
    return gain


@inlined
def _find_cluster(domains: Domains, pool: Pool, unplaced: Longs) -> bool:
    """Set `stuck` to a minimal cluster in which no member has a free way out."""
    stuck, trial, nobody = domains.stuck, domains.trial, widen(-1)
    copy_set(unplaced, stuck)
    if not peel(domains, pool.free, stuck, nobody):
        return False
    for node in range(len(pool.free)):
        if has(stuck, node):
            copy_set(stuck, trial)
            flip(trial, node)
            if peel(domains, pool.free, trial, nobody):
                copy_set(trial, stuck)
    return True


@inlined
def _remember(pool: Pool, cluster: Longs) -> None:
    """Insert by size. A full pool first loses the cluster that has helped least often."""
    size, place, record = 0, pool.used[0], pool.record
    for word in cluster:
        size += popcount(word)
    if place == len(record):
        place = 0
        for number in range(len(record)):
            ours, worst = record[number], record[place]
            if ours[_GAINS] * worst[_TRIES] <= worst[_GAINS] * ours[_TRIES]:
                place = number
    else:
        pool.used[0] += 1
    while True:
        step = 0
        if place > 0 and record[place - 1, _SIZE] > size:
            step = -1
        elif place + 1 < pool.used[0] and record[place + 1, _SIZE] < size:
            step = 1
        if step == 0:
            break
        copy_set(pool.cluster[place + step], pool.cluster[place])
        copy_set(record[place + step], record[place])
        place += step
    copy_set(cluster, pool.cluster[place])
    record[place, _SIZE], record[place, _TRIES], record[place, _GAINS] = size, 2, 1
