"""A whole table of parent sets from data: complete where that is possible and wanted."""

import math
from contextlib import suppress

import numpy as np

from dagsmith.candidates.growth import GrowingTable
from dagsmith.candidates.listing import Listing, list_sets
from dagsmith.candidates.table import Families
from dagsmith.criteria.criterion import Criterion
from dagsmith.knowledge.rules import ParentRules
from dagsmith.runtime.run import Run, StoppedError
from dagsmith.runtime.steps import SECOND, outcome

# Sets per variable, where a complete table turns out to be out of reach.
_FALLBACK_BUDGET = 1000
_FIRST_PASSES = 4


def build_table(
    criterion: Criterion, rules: ParentRules, run: Run, *, budget: int | None = None, seed: int = 0
) -> tuple[tuple[Families, ...], bool]:
    """The parent sets of each node, and whether they are complete.

    Without a budget they are, unless the run is stopped or they prove too many. Before a long
    listing a small table is grown, so that every node has good sets whenever the run stops.
    """
    if (
        budget is None
        and run.time_limit is None
        and (listing := _listed(criterion, rules, 2 * SECOND, run))
    ):
        return listing.table, True
    table = GrowingTable(criterion, rules)
    generator = np.random.default_rng(seed)
    _grow(table, run, generator, 1)
    if budget is None and (listing := _listed(criterion, rules, math.inf, run)) is not None:
        return listing.table, True
    _grow(table, run, generator, budget or _FALLBACK_BUDGET)
    return tuple(table.all_families()), False


def _listed(criterion: Criterion, rules: ParentRules, work: float, run: Run) -> Listing | None:
    with suppress(StoppedError):
        return outcome(list_sets(criterion, rules, work, run))[0]
    return None


def _grow(table: GrowingTable, run: Run, generator: np.random.Generator, budget: int) -> None:
    """Grow each node for random predecessors, until it has `budget` sets or finds no more."""
    growing = list(range(table.size))
    counts = dict.fromkeys(growing, 0)
    passes = _FIRST_PASSES
    while growing and not run.stopped:
        table.grow(growing, table.random_positions(generator), passes, run)
        before, counts = counts, {child: len(table.families(child).scores) for child in growing}
        growing = [child for child in growing if before[child] < counts[child] < budget]
        passes += passes // 2
