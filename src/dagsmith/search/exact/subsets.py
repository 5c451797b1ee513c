"""Dynamic programming over the subsets of a group of nodes.

With the nodes R still to be placed, one of them comes first and takes no parent in R:

    least[R] = min over v in R of (v's cheapest set that avoids R) + least[R - v]

Nodes outside the group are always available. R is split into high and low bits. For each value
of the high bits, a node's cheapest cost for all values of the low bits is one small array, so the
only large array is `least` itself, and every inner loop runs on vectors.
"""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from dagsmith.runtime.arrays import Floats, Longs
from dagsmith.runtime.bits import lowest_bit, widen
from dagsmith.runtime.compile import inlined, kernel
from dagsmith.runtime.lanes import LANES, load, minimum, splat, store, where_at_least, zero_lanes
from dagsmith.runtime.packing import pack
from dagsmith.search.exact.choices import Choices

_LANE_BITS = 4
_MOST_LOW_BITS = 12
_BLOCKS_A_STEP = 256


class _Sweep(NamedTuple):
    """A node's sets are in buckets by their lowest high bit; the last bucket has none.

    Its array for level b covers the sets of buckets b and up that avoid the high bits of R, and
    so stands until one of the bits from b up changes.
    """

    first: Longs  # By node and bucket, into the next two.
    parents: Longs
    cost: Floats
    arrays: Floats  # [node, level, low bits]
    stamp: Longs  # [node, level]: the bits from that level up when it was last filled.
    source: Longs  # [node, level]: the level that holds its array, since it may add nothing.
    lane: Longs  # 0, 1, 2, ...
    firsts: Floats  # Scratch.
    least: Floats


def bytes_for(size: int) -> float:
    return 8.0 * 2 ** min(size, 100) + 8 * size * size * 2**_MOST_LOW_BITS / 2


def work_for(size: int) -> float:
    return 0.5 * size * 2.0 ** min(size, 100)


def least_costs(choices: Choices, group: Longs) -> Generator[float, None, Floats]:
    """`least`, indexed by a bit for each node of the group. Yields the work of each step."""
    size = max(len(group), _LANE_BITS)
    low_bits = min(size, _MOST_LOW_BITS)
    levels = size - low_bits + 1
    place = np.full(choices.size, -1)
    place[group] = np.arange(len(group))
    columns = np.flatnonzero(choices.real & (place[choices.owner] >= 0))
    parents = pack(choices.members(columns)[:, group])[:, 0]
    high = parents >> low_bits | 1 << levels - 1
    buckets = place[choices.owner[columns]] * levels + np.bitwise_count((high & -high) - 1)
    ranked = np.argsort(buckets.astype(np.int16), kind="stable")
    sweep = _Sweep(
        first=np.searchsorted(buckets[ranked], np.arange(size * levels + 1)),
        parents=np.append(parents[ranked], np.zeros(LANES, np.int64)),
        cost=choices.cost[columns[ranked]],
        arrays=np.empty((size, levels + 1, 2**low_bits)),
        stamp=np.full((size, levels), -1),
        source=np.zeros((size, levels), np.int64),
        lane=np.arange(LANES),
        firsts=np.empty(_LANE_BITS * LANES),
        least=np.empty(2**size),
    )
    sweep.arrays[:, levels] = np.inf
    blocks = 2 ** (levels - 1)
    for start in range(0, blocks, _BLOCKS_A_STEP):
        stop = min(start + _BLOCKS_A_STEP, blocks)
        _fill_blocks(sweep, low_bits, start, stop)
        yield work_for(size) * (stop - start) / blocks
    return sweep.least


@kernel
def _fill_blocks(sweep: _Sweep, low_bits: int, start: int, stop: int) -> None:
    least, length = sweep.least, 1 << low_bits
    for high in range(start, stop):
        block = least[high * length : (high + 1) * length]
        block[:] = np.inf
        block[0] = np.inf if high else 0.0
        for node in range(len(sweep.stamp)):
            bit = 1 << node >> low_bits
            if bit == 0 or high & bit:
                _refresh(sweep, node, high, low_bits)
            if high & bit:
                own, without = sweep.arrays[node, sweep.source[node, 0]], (high ^ bit) * length
                for low in range(0, length, LANES):
                    first = load(own, low) + load(least, without + low)
                    store(block, low, minimum(load(block, low), first))
        for low in range(0, length, LANES):
            _fill_lanes(sweep, block, low)


@inlined
def _fill_lanes(sweep: _Sweep, block: Floats, low: int) -> None:
    """Let each low node come first. Those within a vector depend on each other, lane by lane."""
    best, members = load(block, low), low
    while members:
        node = lowest_bit(members)
        own = load(sweep.arrays[node, sweep.source[node, 0]], low)
        best = minimum(best, own + load(block, low ^ 1 << node))
        members &= members - 1
    store(block, low, best)
    entries = block[low : low + LANES]
    for node in range(_LANE_BITS):
        store(sweep.firsts, node * LANES, load(sweep.arrays[node, sweep.source[node, 0]], low))
    for lane in range(1, LANES):
        for node in range(_LANE_BITS):
            if lane >> node & 1:
                first = sweep.firsts[node * LANES + lane] + entries[lane ^ 1 << node]
                entries[lane] = min(entries[lane], first)


@inlined
def _refresh(sweep: _Sweep, node: int, high: int, low_bits: int) -> None:
    levels = source = sweep.stamp.shape[1]
    for level in range(levels - 1, -1, -1):
        if sweep.stamp[node, level] != high >> level:
            sweep.stamp[node, level] = high >> level
            adds = high >> level & 1 == 0 and _add_bucket(
                sweep, node, level, source, high << low_bits
            )
            sweep.source[node, level] = level if adds else source
        source = widen(sweep.source[node, level])


@inlined
def _add_bucket(sweep: _Sweep, node: int, level: int, source: int, barred: int) -> bool:
    """Fill a level's array from that of `source`, unless no set of its bucket improves on that."""
    old, new = sweep.arrays[node, source], sweep.arrays[node, level]
    bucket, length, is_changed = node * sweep.stamp.shape[1] + level, len(new), False
    stop = sweep.first[bucket + 1]
    for start in range(sweep.first[bucket], stop, LANES):
        fits = zero_lanes(load(sweep.parents, start) & barred) & (1 << min(stop - start, LANES)) - 1
        while fits:
            entry = np.uint64(start + lowest_bit(fits))
            fits &= fits - 1
            parents, cost = sweep.parents[entry], sweep.cost[entry]
            widest = ~parents & length - 1
            if cost < old[np.uint64(widest)]:
                if not is_changed:
                    new[:], is_changed = np.inf, True
                costs = where_at_least(load(sweep.lane, 0) & parents, 1, splat(np.inf), splat(cost))
                store(new, widest & -LANES, minimum(load(new, widest & -LANES), costs))
    if is_changed:
        # What fits with a node barred fits without that.
        step = LANES
        while step < length:
            for run in range(0, length, 2 * step):
                for low in range(run, run + step, LANES):
                    store(new, low, minimum(load(new, low), load(new, low + step)))
            step *= 2
        for low in range(0, length, LANES):
            store(new, low, minimum(load(new, low), load(old, low)))
    return is_changed
