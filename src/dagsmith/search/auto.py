"""The default algorithm."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from dagsmith.runtime.run import Run
from dagsmith.runtime.steps import SECOND
from dagsmith.search.exact import subsets
from dagsmith.search.exact.astar import solve_by_astar
from dagsmith.search.exact.dp import QUICK_SIZE, solve_by_subsets
from dagsmith.search.exact.ilp.algorithm import Ilp
from dagsmith.search.exact.lp.tree import branch_and_cut, solve_root
from dagsmith.search.exact.part import Part
from dagsmith.search.exact.portfolio import Portfolio
from dagsmith.search.problem import Incumbent, Problem

_LISTING, _SOLVING = 8 * SECOND, 6 * SECOND
_WIDEST_FOR_ASTAR, _ASTAR_WORK = 44, 0.5 * SECOND


@dataclass(frozen=True)
class Auto:
    """Annealing, and beside it an attempt at a proof."""

    name: ClassVar[str] = "auto"
    takes_linear: ClassVar[bool] = True

    def search(self, problem: Problem, run: Run, best: Incumbent) -> None:
        if problem.rules.linear:
            Ilp().search(problem, run, best)
        else:
            Portfolio(_solve, _LISTING, _SOLVING, unaided=QUICK_SIZE).search(problem, run, best)


def _solve(part: Part, run: Run) -> Iterator[float]:
    """Dynamic programming takes a known time. The others go on while they look quicker."""
    certain = subsets.work_for(part.size)
    is_in_reach = certain < (0.7 * SECOND * run.time_limit if run.time_limit else 0.8 * _SOLVING)
    if part.size > QUICK_SIZE:
        spent, checked, earlier_gap = 0.0, 0.0, math.inf
        for work in _solve_by_bounds(part, run):
            yield work
            spent += work
            if is_in_reach and spent - checked > certain / 10:
                gap = part.cost - part.bound
                is_slow = gap > 0.85 * earlier_gap or spent > certain
                if is_slow and run.has_room(subsets.bytes_for(part.size)):
                    break
                checked, earlier_gap = spent, gap
    if not part.is_solved:
        yield from solve_by_subsets(part, run)


def _solve_by_bounds(part: Part, run: Run) -> Iterator[float]:
    """After the relaxation has pruned the sets, branch and cut and A* take turns.

    A* wins where the relaxation is weak and the nodes are few. It wins soon or not at all.
    """
    root = yield from solve_root(part, run)
    if root is None or part.is_solved:
        return
    tree, lead = branch_and_cut(part, root, run), 0.0
    if part.size <= _WIDEST_FOR_ASTAR:
        allowed = _ASTAR_WORK
        for work in solve_by_astar(part, run, part.choices.take(np.flatnonzero(root.alive))):
            yield work
            lead, allowed = lead + work, allowed - work
            while lead > 0 and not part.is_solved:
                yield (work := next(tree, lead))
                lead -= work
            if allowed < 0:
                break
    yield from tree
