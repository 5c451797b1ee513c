"""Iterated local search, one neighbourhood at a time: kick, repair, then keep or undo."""

import math

from dagsmith.runtime.arrays import Flags, Longs
from dagsmith.runtime.bits import widen
from dagsmith.runtime.chance import below, uniform
from dagsmith.runtime.compile import inlined, routine
from dagsmith.search.gaussian.insertion import COLD, Worker, random_place, reinsert, slide
from dagsmith.search.gaussian.memo import NOBODY, PARENT
from dagsmith.search.gaussian.meter import WORK
from dagsmith.search.gaussian.network import Network, copy_block

_LEVEL = 1e-4  # Smaller gains are moves between equivalent graphs.


@routine
def kick(worker: Worker, temperature: float, hopeless: float) -> None:
    """Force a random node to a random place, and reinsert the nodes that this disturbs.

    The outcome stands or falls by the Metropolis rule. Before and after, `worker.checkpoint`
    equals the network within the block.
    """
    network, checkpoint, block = worker.network, worker.checkpoint, worker.block
    size = len(network.order)
    held = widen(network.order[random_place(block, worker.stream)])
    gain = worker.profile[slide(worker, held, random_place(block, worker.stream), hopeless, True)]
    improving = True
    while improving and abs(gain) > _LEVEL:
        # The kicked node sits out the first pass, or it would simply go back.
        improving = held != NOBODY
        _mark_disturbed(network, checkpoint, block, worker.disturbed)
        offset = below(worker.stream, size)
        for turn in range(offset, offset + size):
            node = turn if turn < size else turn - size
            is_ours = worker.disturbed[node] and block[0] <= network.position[node] <= block[1]
            if is_ours and node != held and abs(gain) > _LEVEL:
                step = reinsert(worker, node, COLD, hopeless)
                gain += step
                improving |= step > _LEVEL
        held = NOBODY
        worker.meter.counts[WORK] += 2 * size
    stands = gain > temperature * math.log(uniform(worker.stream)) - _LEVEL
    source, target = (network, checkpoint) if stands else (checkpoint, network)
    copy_block(source, target, block)
    worker.meter.counts[WORK] += size


@inlined
def _mark_disturbed(network: Network, checkpoint: Network, block: Longs, disturbed: Flags) -> None:
    """Mark both ends of every arc that one network has and the other lacks."""
    for node in range(len(disturbed)):
        disturbed[node] = False
    for place in range(block[0], block[1] + 1):
        child = network.order[place]
        if network.keys[child] != checkpoint.keys[child]:
            disturbed[child] = True
            for parent in network.parents[child, : network.degree[child]]:
                disturbed[parent] |= checkpoint.ranks[child, parent] != PARENT
            for parent in checkpoint.parents[child, : checkpoint.degree[child]]:
                disturbed[parent] |= network.ranks[child, parent] != PARENT
