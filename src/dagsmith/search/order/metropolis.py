"""The transpose, swap and block-insert neighbourhoods, each made of a few insertions.

Unlike an insertion, these cannot be priced all at once. One is drawn, made, and undone unless
the Metropolis rule accepts it.
"""

import math

from dagsmith.runtime.arrays import Floats, Longs
from dagsmith.runtime.bits import is_raised, widen
from dagsmith.runtime.chance import below, uniform
from dagsmith.runtime.compile import inlined, kernel
from dagsmith.search.order.index import OrderIndex
from dagsmith.search.order.moves import Survey, insert, survey_targets
from dagsmith.search.order.state import OrderState

NEIGHBOURHOODS = ("transpose", "swap", "block-insert")
_TRANSPOSE, _SWAP, _BLOCK_INSERT = range(3)

LONGEST_BLOCK = 4


@kernel
def wander(
    index: OrderIndex,
    state: OrderState,
    survey: Survey,
    neighbourhood: int,
    temperatures: Floats,
    plan: Longs,
    stream: Longs,
    stop_flag: Longs,
) -> None:
    """Try as many moves as there are nodes at each temperature. `plan` is scratch for one move."""
    size = len(state.order)
    for temperature in temperatures:
        for _ in range(size if size > 1 else 0):
            if is_raised(stop_flag):
                return
            low, high, steps = _propose(neighbourhood, size, plan, stream)
            bar = _score_between(index, state, low, high) + temperature * math.log(uniform(stream))
            # Out through the plan and, if the result is refused, back again.
            for step in range(2 * steps):
                if step == steps and _score_between(index, state, low, high) > bar:
                    break
                back = int(step >= steps)
                insertion = 2 * steps - 1 - step if back else step
                origin, target = plan[insertion, back], plan[insertion, 1 - back]
                mover = widen(state.order[origin])
                survey_targets(
                    index, state, survey, mover, min(origin, target), max(origin, target)
                )
                insert(index, state, survey, mover, target)


@inlined
def _propose(neighbourhood: int, size: int, plan: Longs, stream: Longs) -> tuple[int, int, int]:
    """Plan insertions as (origin, target); return the span that they touch and their number."""
    low = below(stream, size - 1)
    high = low + 1
    if neighbourhood != _TRANSPOSE:
        # Log-uniform: most long jumps are refused, but some are needed.
        high = low + int((size - low) ** uniform(stream))
    if neighbourhood == _SWAP:
        plan[0, 0], plan[0, 1] = low, high
        plan[1, 0], plan[1, 1] = high - 1, low
        return low, high, 2
    length = 1 + below(stream, min(LONGEST_BLOCK, high - low))
    origin, target = (low, high) if uniform(stream) < 0.5 else (high, low)
    for step in range(length):
        plan[step, 0], plan[step, 1] = origin, target
    return low, high, length


@inlined
def _score_between(index: OrderIndex, state: OrderState, low: int, high: int) -> float:
    total = 0.0
    for node in state.order[low : high + 1]:
        total += index.score[state.chosen[node]]
    return total
