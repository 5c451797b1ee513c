"""Annealing over orders, in chains that are reheated and recombined.

Each round reheats every chain, cools it, and merges the result with what the chain had, so that
only the parts that improved are kept. A champion then takes the best parts of all the chains.
"""

import functools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import stdev
from typing import ClassVar, NamedTuple

import numpy as np

from dagsmith.candidates.table import ScoreTable
from dagsmith.criteria.gaussian import GaussianCriterion
from dagsmith.runtime.errors import unknown_name
from dagsmith.runtime.run import Run
from dagsmith.runtime.steps import SECOND
from dagsmith.search.gaussian import search_orders
from dagsmith.search.order.metropolis import NEIGHBOURHOODS
from dagsmith.search.order.space import OrderSpace
from dagsmith.search.order.state import Ranked
from dagsmith.search.order.walker import Walker
from dagsmith.search.problem import EVERY_KIND, TIE, Incumbent, Problem
lazy from dagsmith.search.greedy.tabu import Tabu

# The number of chains never depends on the threads. Late rounds have work for more cores.
_FIRST_CHAINS, _MOST_CHAINS = 8, 32
_FIRST_SWEEPS, _MOST_SWEEPS, _GROWTH = 8.0, 400.0, 1.2

# A chain that gained nothing in this many rounds starts again from a random order.
_PATIENCE = 3

# A cycle cools from somewhere between _WARM and _HOT to _COLD, in units of `_ruggedness`.
_COLD, _WARM, _HOT = 0.04, 0.4, 4.0
_SLOW_SWEEP = 0.08 * SECOND
_WIDEST_CLIMBED = 1600  # A climb's matrices over all pairs then fit under any memory limit.


class _Chain(NamedTuple):
    best: Ranked
    idle_rounds: int


@dataclass(frozen=True)
class Anneal:
    """`neighbourhood` is the move made while cooling; every cycle ends by climbing insertions."""

    name: ClassVar[str] = "anneal"
    enforces: ClassVar[frozenset[str]] = EVERY_KIND

    neighbourhood: str = "insert"

    def __post_init__(self) -> None:
        if self.neighbourhood not in ("insert", *NEIGHBOURHOODS):
            raise unknown_name("neighbourhood", self.neighbourhood, ("insert", *NEIGHBOURHOODS))

    def search(self, problem: Problem, run: Run, best: Incumbent) -> None:
        for _ in self.steps(problem, run, best):
            pass

    def steps(self, problem: Problem, run: Run, best: Incumbent) -> Iterator[float]:
        """The search, which after each round yields all the work done so far."""
        is_plain = not (problem.rules.couplings or problem.rules.limits)
        if (
            isinstance(problem.source, GaussianCriterion)
            and self.neighbourhood == "insert"
            and is_plain
        ):
            # Dense Gaussian graphs have too many good parent sets for a table.
            yield from search_orders(problem, run, best)
            return
        if is_plain and problem.start is None and _is_slow_to_price(problem):
            # A climb takes a fifth of the passes that the first table does, and is good at once.
            Tabu().search(problem, run, best)
            run.check()
            problem = replace(problem, start=best.parents)
        yield from self._search_table(OrderSpace(problem, run, best))

    def _search_table(self, space: OrderSpace) -> Iterator[float]:
        found = space.improve(Walker.climb, space.first_orders(_FIRST_CHAINS))
        ruggedness = _ruggedness(found)
        champion = max(found, key=lambda ranked: ranked.score)
        idle_rounds = [0] * len(found)
        sweeps = _FIRST_SWEEPS
        while True:
            [champion] = space.improve(_merge_all, [[champion, *found]])
            yield space.work
            if not space.goes_on:
                return
            # The first chain always works on the champion.
            before = space.price([champion, *found[1:]])
            champion, idle_rounds[0] = before[0], 0
            chains = list(map(_Chain, before, idle_rounds, strict=True))
            if sweeps == _MOST_SWEEPS and len(chains) < _MOST_CHAINS:
                chains += [_Chain(champion, _PATIENCE)] * 2
            found = space.improve(functools.partial(self._cycle, ruggedness, round(sweeps)), chains)
            idle_rounds = list(map(_idle_rounds, chains, found, strict=True))
            sweeps = min(sweeps * _GROWTH, _MOST_SWEEPS)

    def _cycle(self, ruggedness: float, sweeps: int, walker: Walker, chain: _Chain) -> Ranked:
        hottest = _WARM * (_HOT / _WARM) ** walker.generator.random()
        temperatures = ruggedness * np.geomspace(hottest, _COLD, sweeps)
        restart = chain.idle_rounds >= _PATIENCE
        order = walker.random_order() if restart else chain.best.order
        if self.neighbourhood == "insert":
            cooled = walker.climb(order, temperatures)
        else:
            cooled = walker.climb(walker.wander(order, self.neighbourhood, temperatures))
        return cooled if restart else walker.merge(chain.best, cooled)


def _is_slow_to_price(problem: Problem) -> bool:
    if isinstance(problem.source, ScoreTable) or problem.size > _WIDEST_CLIMBED:
        return False
    return problem.source.sweep_cost > _SLOW_SWEEP


def _ruggedness(local_optima: list[Ranked]) -> float:
    """How much local optima differ, per node: the scale of the barriers between them."""
    spread = stdev(ranked.score for ranked in local_optima)
    return spread / math.sqrt(len(local_optima[0].order)) if spread > TIE else 1.0


def _merge_all(walker: Walker, networks: list[Ranked]) -> Ranked:
    return functools.reduce(walker.merge, networks)


def _idle_rounds(chain: _Chain, found: Ranked) -> int:
    moved = chain.idle_rounds >= _PATIENCE or found.score > chain.best.score + TIE
    return 0 if moved else chain.idle_rounds + 1
