"""Parent sets for couplings that can make a node keep a parent that does it harm.

Swap a family of an obedient network for a better subset, and the result obeys all but the
couplings. So the swap gains no more than the gap between the optimum without them and the
incumbent, and a set that some subset beats by more than that gap is in no better network.
"""

import dataclasses
import math
from collections.abc import Generator

from dagsmith.candidates.listing import Listing, list_sets
from dagsmith.criteria.criterion import Criterion
from dagsmith.knowledge.rules import ParentRules
from dagsmith.runtime.run import Run
from dagsmith.runtime.steps import SECOND
from dagsmith.search.exact.part import Solver
from dagsmith.search.exact.proof import Proof, loosest_bound
from dagsmith.search.problem import Incumbent

_GLANCE = 0.5 * SECOND


def list_with_margin(
    best: Incumbent,
    solver: Solver,
    criterion: Criterion,
    rules: ParentRules,
    budget: float,
    run: Run,
) -> Generator[float, None, Listing | None]:
    """A table that holds every obedient network which beats the incumbent."""
    pruned = yield from list_sets(criterion, rules, budget, run)
    if pruned is None:
        return None
    relaxed = Incumbent()
    if best.parents is not None:
        relaxed.offer(best.score, best.parents)
    relaxed.claim(None, loosest_bound(pruned.table))
    spent = 0.0
    for work in Proof(pruned.table, rules.uncoupled(), relaxed).steps(solver, run):
        yield work
        if (spent := spent + work) > budget:
            break
    bound = math.inf if relaxed.bound is None else relaxed.bound
    if relaxed.parents is not None:
        best.offer(relaxed.score, relaxed.parents)
    if not best.beaten_by(bound):
        return pruned._replace(bound=bound)
    best.count(pruned.calls)
    margin, wider = bound - best.score, None
    if pruned.max_parents is None:  # The bound holds for sets of any size, which may be cheap too.
        unlimited = dataclasses.replace(rules, max_parents=None)
        wider = yield from list_sets(criterion, unlimited, _GLANCE, run, margin=margin)
    wider = wider or (yield from list_sets(criterion, rules, budget, run, margin=margin))
    return wider and wider._replace(bound=bound)
