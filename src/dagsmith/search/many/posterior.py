"""The exact probability of each arc, over all networks (Koivisto 2006).

The prior is uniform over pairs of an order and a DAG that fits it. So a DAG counts once for each
of its topological orders.
"""

import math

import numpy as np

from dagsmith.candidates.listing import list_sets
from dagsmith.candidates.table import NO_PARENT, ScoreTable
from dagsmith.runtime.arrays import Floats
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.run import Run
from dagsmith.runtime.steps import outcome
from dagsmith.search.exact.proof import no_network, with_earlier
from dagsmith.search.many.sums import TOTAL, around, best_within, over_orders
from dagsmith.search.problem import Problem

MOST_NODES = 24
# The sets that are left out carry less than this share of the total, which rounding would lose.
_NEGLIGIBLE = 1e-14


def arc_posteriors(problem: Problem, run: Run) -> Floats:
    """By parent and child."""
    size, source = problem.size, problem.source
    if size > MOST_NODES:
        raise InputError(f"exact posteriors take at most {MOST_NODES} variables, not {size}")
    if not run.has_room(8.0 * 2**size * (size / 2 + 6)):
        raise InputError(f"exact posteriors for {size} variables exceed the memory limit")
    if isinstance(source, ScoreTable):
        table = source.families
    else:
        margin = math.log(size * 2**size / _NEGLIGIBLE)
        listing = outcome(list_sets(source, problem.rules, math.inf, run, margin=margin))[0]
        if listing is None:
            raise InputError("there are too many parent sets to hold; set a limit on parents")
        table = listing.table
    bits = np.append(1 << np.arange(size), 0)  # NO_PARENT indexes the last entry.
    masks = [bits[each.parents].sum(axis=1) for each in with_earlier(table, problem.rules.earlier)]
    scores = [each.scores - each.scores.max() for each in table]
    within = run.map(
        lambda node: best_within(node, size, masks[node], scores[node], TOTAL), range(size)
    )
    first, last = run.map(lambda end: over_orders(within, TOTAL, run, is_last=end), (False, True))
    if first[-1] == -np.inf:
        raise no_network(problem.rules)

    def into(child: int) -> Floats:
        """The child's sets are weighed by all the orders in which they fit."""
        run.check()
        weights = np.exp(
            scores[child] + around(child, masks[child], first, last, TOTAL) - first[-1]
        )
        parents = table[child].parents
        held = np.repeat(weights, parents.shape[1])
        return np.bincount(parents.ravel() - NO_PARENT, held, size + 1)[1:].astype(np.float64)

    arcs = np.array(run.map(into, range(size))).T
    return np.minimum(arcs, 1.0)
