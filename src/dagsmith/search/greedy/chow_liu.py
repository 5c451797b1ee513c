"""The best network in which no node has two parents (Chow and Liu 1968)."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from dagsmith.criteria.scorer import local_score
from dagsmith.graph.branching import NO_PARENT, best_branching
from dagsmith.runtime.bitsets import from_rows
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.run import Run
from dagsmith.search.greedy.gains import NO_FIRST_SET, Gauges
from dagsmith.search.problem import TIE, Incumbent, Parents, Problem


@dataclass(frozen=True)
class ChowLiu:
    """The log-likelihood gives the spanning tree of most mutual information, and a score with a
    penalty gives a forest."""

    name: ClassVar[str] = "chow-liu"
    default_score: ClassVar[str] = "loglik"
    enforces: ClassVar[frozenset[str]] = frozenset(["polytree", "chordal", "parent_limits"])
    takes_start: ClassVar[bool] = False

    def search(self, problem: Problem, run: Run, best: Incumbent) -> None:
        if any(len(parents) > 1 for parents in problem.rules.required):
            raise InputError("chow-liu gives a node one parent, and more than that are required")
        gauges = Gauges(problem, run, best)
        parents = best_forest(problem, gauges)
        scores = (local_score(gauges.criterion, *family) for family in enumerate(parents))
        best.offer(math.fsum(scores), parents)


def best_forest(problem: Problem, gauges: Gauges) -> Parents:
    """No node may have more than one required parent."""
    size, required = problem.size, problem.rules.required
    gains, roots = np.zeros((size, size)), np.zeros(size)
    if not np.isfinite(gauges.measure_all(from_rows(required), gains)).all():
        raise InputError(NO_FIRST_SET)
    gains -= TIE  # A pair that is exactly independent stays apart.
    for child, members in enumerate(required):
        if members:
            gains[child], roots[child] = -np.inf, -np.inf
            gains[child, members[0]] = 0.0
    return tuple(() if one == NO_PARENT else (one,) for one in best_branching(gains, roots))
