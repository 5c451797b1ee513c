"""Moving one node to another place within a block of the order.

Rearranging a block leaves the predecessors of every node outside it as they were. Workers on
different blocks therefore share one network and one memo, and never write what another reads.
"""

import math
from typing import NamedTuple

import numpy as np

from dagsmith.criteria.gaussian import GaussianCriterion
from dagsmith.runtime.arrays import Bytes, Flags, Floats, Longs
from dagsmith.runtime.bits import widen
from dagsmith.runtime.chance import below, uniform
from dagsmith.runtime.compile import inlined, routine
from dagsmith.search.gaussian.grow_shrink import (
    AVAILABLE,
    SLOT,
    Draft,
    adopt,
    begin,
    grow_shrink,
    new_draft,
)
from dagsmith.search.gaussian.memo import PARENT, REQUIRED, WANTED, Memo
from dagsmith.search.gaussian.meter import MOVES, WORK, Meter, is_spent
from dagsmith.search.gaussian.network import Network

COLD = 1e-3  # A temperature that takes the best place, and breaks ties by chance.


class Worker(NamedTuple):
    network: Network
    checkpoint: Network  # What a failed kick goes back to.
    meter: Meter
    mover: Draft  # The family of the node that slides.
    passed: Draft  # That of the node it is passing.
    block: Longs  # The first and the last place that this worker may touch.
    available: Bytes
    disturbed: Flags
    profile: Floats  # By place: the gain from moving there.
    stream: Longs


def new_worker(
    criterion: GaussianCriterion,
    network: Network,
    checkpoint: Network,
    memo: Memo,
    meter: Meter,
    stream: Longs,
) -> Worker:
    mover, passed = (new_draft(memo, meter, criterion.new_scorer()) for _ in range(2))
    size = criterion.size
    return Worker(
        network,
        checkpoint,
        meter,
        mover,
        passed,
        block=np.array([0, size - 1], np.int64),
        available=np.zeros(size, np.uint8),
        disturbed=np.zeros(size, np.bool_),
        profile=np.zeros(size),
        stream=stream,
    )


@routine
def slide(worker: Worker, node: int, end: int, hopeless: float, keep: bool) -> int:
    """Swap `node` with its neighbours towards the place `end`, and return the place reached.

    Records the gain at each place in `profile`; the network changes only if `keep`. The slide
    ends early at a required arc, or, unless kept, on falling `hopeless` below its best gain.
    """
    network, available, mover, passed = (
        worker.network,
        worker.available,
        worker.mover,
        worker.passed,
    )
    start = place = widen(network.position[node])
    step = 1 if end > start else -1
    mark_predecessors(network, start, available)
    available[node] = 0 if step > 0 else AVAILABLE
    own_score, ranks = begin(mover, network, node), network.ranks[node]
    gain = peak = worker.profile[start] = 0.0
    while place != end and (keep or gain >= peak - hopeless):
        other = widen(network.order[place + step])
        mine, theirs = ranks[other], network.ranks[other, node]
        available[other] = AVAILABLE if step > 0 else 0
        if mine | theirs:  # Nearly always false: neither has any use for the other.
            if mine == REQUIRED or theirs == REQUIRED or is_spent(worker.meter):
                break
            if mine >= WANTED if step > 0 else mine == PARENT:
                score = grow_shrink(mover, other, available)
                gain += score - own_score
                own_score, ranks = score, mover.memo.ranks[mover.state[SLOT]]
                if keep:
                    adopt(network, mover)
            if theirs == PARENT if step > 0 else theirs >= WANTED:
                gain -= begin(passed, network, other)
                gain += grow_shrink(passed, node, available)
                if keep:
                    adopt(network, passed)
            peak = max(peak, gain)
        if keep:
            network.order[place], network.position[other] = other, place
            network.order[place + step], network.position[node] = node, place + step
        place += step
        worker.profile[place] = gain
    worker.meter.counts[WORK] += 150 + len(available) // 8 + 3 * abs(place - start)
    return place


@routine
def reinsert(worker: Worker, node: int, temperature: float, hopeless: float) -> float:
    """Move `node` to a place drawn with weight exp(gain / temperature). Returns the gain."""
    first = slide(worker, node, worker.block[0], hopeless, False)
    last = slide(worker, node, worker.block[1], hopeless, False)
    target = first + _draw(worker.profile[first : last + 1], temperature, worker.stream)
    worker.meter.counts[MOVES] += 1
    return worker.profile[slide(worker, node, target, hopeless, True)]


@inlined
def random_place(block: Longs, stream: Longs) -> int:
    return block[0] + below(stream, block[1] - block[0] + 1)


@inlined
def mark_predecessors(network: Network, place: int, available: Bytes) -> None:
    # Another worker may be changing positions, but never across the edge of its block.
    for column in range(len(available)):
        available[column] = AVAILABLE if network.position[column] < place else 0


@inlined
def _draw(gains: Floats, temperature: float, stream: Longs) -> int:
    """An index from the Boltzmann distribution. Overwrites the gains with cumulative weights."""
    top = -math.inf
    for gain in gains:
        top = max(top, gain)
    total, level, weight = 0.0, math.inf, 0.0
    for index in range(len(gains)):
        if gains[index] != level:  # Gains come in long plateaus.
            level = gains[index]
            weight = math.exp((level - top) / temperature)
        total += weight
        gains[index] = total
    draw, index = uniform(stream) * total, 0
    while index < len(gains) - 1 and gains[index] <= draw:
        index += 1
    return index
