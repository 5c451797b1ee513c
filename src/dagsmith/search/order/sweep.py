"""Sweeps of insertions: annealing while warm, and plain climbing at temperature zero."""

import math

from dagsmith.runtime.arrays import Floats, Ints, Longs
from dagsmith.runtime.bits import is_raised, widen
from dagsmith.runtime.chance import below, shuffle, uniform
from dagsmith.runtime.compile import inlined, kernel
from dagsmith.search.order.index import OrderIndex
from dagsmith.search.order.moves import Survey, insert, survey_targets
from dagsmith.search.order.state import OrderState
from dagsmith.search.problem import TIE

# A target this many temperatures below the best is too unlikely to be worth an exponential.
_NEGLIGIBLE = 16.0


@kernel
def sweep(
    index: OrderIndex,
    state: OrderState,
    survey: Survey,
    movers: Ints,
    temperatures: Floats,
    stream: Longs,
    stop_flag: Longs,
) -> None:
    """Offer each mover every position, once at each temperature. Then climb: give each in turn
    its best position, until none can gain."""
    last = len(state.order) - 1
    done, idle = 0, 0
    while idle < len(movers):
        temperature = temperatures[done] if done < len(temperatures) else 0.0
        if done <= len(temperatures):
            shuffle(stream, movers)
        done += 1
        for mover in movers:
            if idle == len(movers) or is_raised(stop_flag):
                return
            steps = survey_targets(index, state, survey, widen(mover), widen(0), last)
            step = _best_step(survey, steps)
            if temperature > 0:
                step = _draw_step(survey, steps, survey.gain[step], temperature, stream)
            elif survey.gain[step] <= TIE:
                idle += 1
                continue
            idle = 0
            target = survey.edge[step] + below(stream, survey.edge[step + 1] - survey.edge[step])
            insert(index, state, survey, widen(mover), target)


@inlined
def _best_step(survey: Survey, steps: int) -> int:
    best = 0
    for step in range(1, steps):
        if survey.gain[step] > survey.gain[best]:
            best = step
    return best


@inlined
def _draw_step(survey: Survey, steps: int, top: float, temperature: float, stream: Longs) -> int:
    """A draw from the Boltzmann distribution over the steps."""
    total = 0.0
    for step in range(steps):
        exponent = (survey.gain[step] - top) / temperature
        if exponent > -_NEGLIGIBLE:
            total += math.exp(exponent)
        survey.weight[step] = total
    drawn = uniform(stream) * total
    step = 0
    while survey.weight[step] <= drawn:
        step += 1
    return step
