"""Simulated annealing over DAGs (Chickering, Geiger and Heckerman 1995)."""

import itertools
import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from dagsmith.runtime.arrays import Floats, Longs
from dagsmith.runtime.bits import is_raised
from dagsmith.runtime.bitsets import has
from dagsmith.runtime.chance import below, uniform
from dagsmith.runtime.compile import kernel
from dagsmith.runtime.errors import check_amount, check_count
from dagsmith.runtime.run import Run
from dagsmith.search.greedy.climber import Climber
from dagsmith.search.greedy.gains import Gauge
from dagsmith.search.greedy.moves import (
    REVERSAL,
    TOGGLE,
    Position,
    gain_of,
    is_legal,
    keep,
    make_move,
)
from dagsmith.search.problem import ORDERINGS, TIE, Incumbent, Problem

_COOLING = 20  # The first temperature over the last.
_HOPELESS = 40  # A loss of so many temperatures is accepted less than once in 2**53 times.
_ACCEPTED_A_NODE = 0.5


@dataclass(frozen=True)
class SimulatedAnnealing:
    """A sweep proposes about one move for each pair of nodes. With a time limit, it cools again
    and again, for longer each time.

    By default, the first `temperature` lets a sweep make one losing move for every two nodes.
    """

    name: ClassVar[str] = "sa"
    enforces: ClassVar[frozenset[str]] = ORDERINGS

    sweeps: int = 100
    temperature: float | None = None

    def __post_init__(self) -> None:
        check_count("sweeps", self.sweeps, least=1)
        if self.temperature is not None:
            check_amount("the temperature", self.temperature)

    def search(self, problem: Problem, run: Run, best: Incumbent) -> None:
        climber = Climber(problem, run, best)
        climber.climb()
        hottest = self.temperature or _first_temperature(climber.position.gains)
        for turn in itertools.count() if run.time_limit else [0]:
            sweeps = self.sweeps * (turn + 1)
            for sweep in range(sweeps):
                temperature = hottest / _COOLING ** (sweep / sweeps)
                gauge = climber.gauges.get()
                _sweep(climber.position, gauge, temperature, climber.stream, run.stop_flag)
                climber.offer()
            climber.climb()


def _first_temperature(gains: Floats) -> float:
    rows = gains[:: max(len(gains) // 300, 1)]
    losses = -rows[np.isfinite(rows) & (rows < -TIE)]
    low, high = 1e-3, float(losses.max(initial=1.0))
    while high > 1.05 * low:
        middle = math.sqrt(low * high)
        if np.exp(-losses / middle).sum() > _ACCEPTED_A_NODE * len(rows):
            high = middle
        else:
            low = middle
    return high


@kernel
def _sweep(
    position: Position, gauge: Gauge, temperature: float, stream: Longs, stop_flag: Longs
) -> None:
    """Proposals come a child at a time, which keeps its gains in the cache."""
    size = len(position.local)
    for _ in range(size):
        child, first = below(stream, size), below(stream, size)
        for turn in range(size):
            other = first + turn - (size if first + turn >= size else 0)
            is_reversed = has(position.dag.parents[child], other) and uniform(stream) < 0.5
            kind = REVERSAL if is_reversed else TOGGLE
            odds = gain_of(position, kind, child, other) / temperature
            if (
                odds > -_HOPELESS
                and uniform(stream) < math.exp(odds)
                and is_legal(position, kind, child, other)
                and not is_raised(stop_flag)
            ):
                make_move(position, gauge, kind, child, other)
    keep(position)
