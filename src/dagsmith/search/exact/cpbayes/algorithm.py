"""CPBayes (van Beek and Hoffmann 2015)."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from dagsmith.runtime.packing import words_for
from dagsmith.runtime.run import Run
from dagsmith.search.exact.cpbayes.descent import EXHAUSTED, IMPROVED, WORK, descend, new_descent
from dagsmith.search.exact.part import Part
from dagsmith.search.exact.patterns import build_patterns
from dagsmith.search.exact.portfolio import Portfolio
from dagsmith.search.problem import ORDERINGS, Incumbent, Problem

_STEP_WORK = 20_000_000
_MOST_SLOTS = 2**24


@dataclass(frozen=True)
class Cpbayes:
    """Needs little memory beyond its cache of prefixes, which shrinks to fit."""

    name: ClassVar[str] = "cpbayes"
    enforces: ClassVar[frozenset[str]] = ORDERINGS

    def search(self, problem: Problem, run: Run, best: Incumbent) -> None:
        Portfolio(_solve).search(problem, run, best)


def _solve(part: Part, run: Run) -> Iterator[float]:
    size = part.size
    if not run.has_room(100.0 * size**2):
        return
    # Rounding down keeps every bound valid, and sums up to eight times the cutoff are exact.
    grid = 2.0 ** (math.ceil(math.log2(max(part.cutoff, 1))) - 50)
    choices = part.choices._replace(cost=np.floor(part.choices.cost / grid) * grid)
    patterns = yield from build_patterns(choices, run)
    part.raise_bound(patterns.least[patterns.whole].sum())
    slots = min(2 ** min(size, 60), _MOST_SLOTS)
    while slots > 2**10 and not run.has_room(16.0 * slots * (words_for(size) + 1)):
        slots //= 2
    descent = new_descent(choices, patterns, slots)
    while not part.is_solved:
        outcome = descend(descent, part.cutoff, _STEP_WORK, run.stop_flag)
        if outcome == IMPROVED:
            part.try_order(descent.prefix.order)
        part.raise_bound(np.inf if outcome == EXHAUSTED else descent.bound[0])
        yield float(descent.counts[WORK])
