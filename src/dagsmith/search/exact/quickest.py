"""Solving a part by whichever exact method looks quickest."""

import math
from collections.abc import Iterator

import numpy as np

from dagsmith.runtime.run import Run
from dagsmith.runtime.steps import SECOND
from dagsmith.search.exact import subsets
from dagsmith.search.exact.astar import solve_by_astar
from dagsmith.search.exact.dp import QUICK_SIZE, solve_by_subsets
from dagsmith.search.exact.lp.tree import branch_and_cut, solve_root
from dagsmith.search.exact.part import Part
from dagsmith.search.problem import TIE

USUAL_SOLVING = 6 * SECOND
_WIDEST_FOR_ASTAR = 44
_ASTAR_TRIAL, _ASTAR_WORK = 0.15 * SECOND, 10 * SECOND


def solve_quickest(part: Part, run: Run) -> Iterator[float]:
    """Dynamic programming takes a known time. The others go on while they look quicker.

    A gap closes ever more slowly, so the recent pace gives the least that they could still need.
    """
    certain = subsets.work_for(part.size)
    is_in_reach = certain < (
        0.7 * SECOND * run.time_limit if run.time_limit else 0.8 * USUAL_SOLVING
    )
    spent, earlier_spent, earlier_gap = 0.0, 0.0, math.inf
    for work in _solve_by_bounds(part, run) if part.size > QUICK_SIZE else ():
        yield work
        spent += work
        if spent < 1.5 * earlier_spent:
            continue
        gap = part.cost - part.bound
        needed = (spent - earlier_spent) * gap / max(earlier_gap - gap, TIE)
        is_slower = spent > certain / 10 and max(needed, spent) > certain
        if is_in_reach and is_slower and run.has_room(subsets.bytes_for(part.size)):
            break
        if (
            run.time_limit is None
            and spent > SECOND
            and needed > 2 * USUAL_SOLVING
            and not is_in_reach
        ):
            return
        earlier_spent, earlier_gap = spent, gap
    if not part.is_solved:
        yield from solve_by_subsets(part, run)


def _solve_by_bounds(part: Part, run: Run) -> Iterator[float]:
    """After the relaxation has pruned the sets, branch and cut and A* take turns.

    A* wins where the relaxation prunes little and the nodes are few. It has a budget, since its
    memory grows with its work.
    """
    root = yield from solve_root(part, run)
    if root is None or part.is_solved:
        return
    tree, lead = branch_and_cut(part, root, run), 0.0
    if part.size <= _WIDEST_FOR_ASTAR:
        is_weak = root.alive.sum() > part.choices.real.sum() / 2
        allowed = _ASTAR_WORK if is_weak else _ASTAR_TRIAL
        for work in solve_by_astar(part, run, part.choices.take(np.flatnonzero(root.alive))):
            yield work
            lead, allowed = lead + work, allowed - work
            while lead > 0 and not part.is_solved:
                yield (work := next(tree, lead))
                lead -= work
            if allowed < 0:
                break
    yield from tree
