"""The default algorithm."""

import dataclasses
import functools
import math
from dataclasses import dataclass
from typing import ClassVar

from dagsmith.runtime.run import Run
from dagsmith.runtime.steps import SECOND
from dagsmith.search.exact.dp import QUICK_SIZE
from dagsmith.search.exact.ilp.algorithm import Ilp
from dagsmith.search.exact.portfolio import Portfolio
from dagsmith.search.exact.quickest import USUAL_SOLVING, solve_quickest
from dagsmith.search.problem import EVERY_KIND, Incumbent, Problem

_LISTING = 8 * SECOND
_COUPLED_LISTING, _COUPLED_SOLVING = 30 * SECOND, 40 * SECOND


@dataclass(frozen=True)
class Auto:
    """Annealing, and beside it an attempt at a proof."""

    name: ClassVar[str] = "auto"
    enforces: ClassVar[frozenset[str]] = EVERY_KIND

    def search(self, problem: Problem, run: Run, best: Incumbent) -> None:
        if problem.rules.is_ordering:
            portfolio = Portfolio(solve_quickest, _LISTING, USUAL_SOLVING, unaided=QUICK_SIZE)
        else:
            most_work = math.inf if run.time_limit else _COUPLED_SOLVING
            portfolio = dataclasses.replace(
                Ilp().portfolio(problem.rules, best),
                solver=functools.partial(Ilp().solve, best, most_work),
                listing=_COUPLED_LISTING,
                solving=3 * _COUPLED_SOLVING,
            )
        portfolio.search(problem, run, best)
