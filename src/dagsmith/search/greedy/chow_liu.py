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
from dagsmith.search.problem import TIE, Incumbent, Problem


@dataclass(frozen=True)
class ChowLiu:
    """The log-likelihood gives the spanning tree of most mutual information, and a score with a
    penalty gives a forest."""

    name: ClassVar[str] = "chow-liu"
    default_score: ClassVar[str] = "loglik"
    enforces: ClassVar[frozenset[str]] = frozenset(["polytree", "chordal", "parent_limits"])
    takes_start: ClassVar[bool] = False

    def search(self, problem: Problem, run: Run, best: Incumbent) -> None:
        size, required = problem.size, problem.rules.required
        if any(len(parents) > 1 for parents in required):
            raise InputError("chow-liu gives a node one parent, and more than that are required")
        gauges, gains = Gauges(problem, run, best), np.zeros((size, size))
        alone = gauges.measure_all(from_rows(required), gains)
        if not np.isfinite(alone).all():
            raise InputError(NO_FIRST_SET)
        # A pair that is exactly independent stays apart.
        gains -= TIE
        roots = np.zeros(size)
        for child, members in enumerate(required):
            if members:
                gains[child], roots[child] = -np.inf, -np.inf
                gains[child, members[0]] = 0.0
        found = best_branching(gains, roots)
        parents = tuple(() if parent == NO_PARENT else (parent,) for parent in found)
        scores = (local_score(gauges.criterion, *family) for family in enumerate(parents))
        best.offer(math.fsum(scores), parents)
