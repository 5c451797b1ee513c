"""What a worker does with its block in one round."""

from dagsmith.runtime.bits import is_raised, widen
from dagsmith.runtime.compile import kernel, routine
from dagsmith.search.gaussian.grow_shrink import AVAILABLE, adopt, begin, grow_shrink
from dagsmith.search.gaussian.insertion import Worker, mark_predecessors, random_place, reinsert
from dagsmith.search.gaussian.kicks import kick
from dagsmith.search.gaussian.memo import NOBODY
from dagsmith.search.gaussian.meter import ALLOWANCE, WORK, is_spent
from dagsmith.search.gaussian.network import copy_block

REFIT, REINSERT, KICK = range(3)

# A move may run this many times past the end of its round before it is cut short.
_OVERRUN = 20


@kernel
def play_round(worker: Worker, move: int, work: int, temperature: float, hopeless: float) -> None:
    """Make moves of one kind until the meter shows `work`.

    One kernel serves all kinds, because each entry from Python compiles the whole search again.
    """
    if move == REFIT:
        _refit(worker, work)
    else:
        _move_nodes(worker, move, work, temperature, hopeless)


@routine
def _move_nodes(worker: Worker, move: int, work: int, temperature: float, hopeless: float) -> None:
    if move == KICK:
        copy_block(worker.network, worker.checkpoint, worker.block)
    worker.meter.counts[ALLOWANCE] = _OVERRUN * work
    while worker.meter.counts[WORK] < work and not is_spent(worker.meter):
        if move == KICK:
            kick(worker, temperature, hopeless)
        else:
            node = widen(worker.network.order[random_place(worker.block, worker.stream)])
            reinsert(worker, node, temperature, hopeless)


@routine
def _refit(worker: Worker, work: int) -> None:
    """Choose every node's parents anew, starting from those it has.

    The work is released node by node, so that where it is too little the first do not take it all.
    """
    network, first, last = worker.network, worker.block[0], worker.block[1]
    mark_predecessors(network, first, worker.available)
    for place in range(first, last + 1):
        if is_raised(worker.meter.stop_flag):
            return
        worker.meter.counts[ALLOWANCE] = work * (place - first + 1) // (last - first + 1)
        node = widen(network.order[place])
        begin(worker.mover, network, node)
        grow_shrink(worker.mover, NOBODY, worker.available)
        adopt(network, worker.mover)
        worker.available[node] = AVAILABLE
