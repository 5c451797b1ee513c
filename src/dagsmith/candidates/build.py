"""A whole table of parent sets from data: complete where that is possible and wanted."""

import numpy as np

from dagsmith.candidates.complete import enumerate_sets
from dagsmith.candidates.growth import GrowingTable
from dagsmith.candidates.table import Families
from dagsmith.criteria.criterion import Criterion
from dagsmith.knowledge.rules import ParentRules
from dagsmith.runtime.run import Run

# Sets per variable, where a complete table turns out to be out of reach.
_FALLBACK_BUDGET = 1000
_FIRST_PASSES = 4


def build_table(
    criterion: Criterion, rules: ParentRules, run: Run, *, budget: int | None = None, seed: int = 0
) -> tuple[tuple[Families, ...], bool]:
    """The parent sets of each node, and whether they are complete.

    Without a budget they are, unless the run is stopped or they prove too many. A small table
    is grown first, so that there are good sets for every node whenever the run stops.
    """
    table = GrowingTable(criterion, rules)
    generator = np.random.default_rng(seed)
    _grow(table, run, generator, 1)
    enumerated: list[Families | None] = [None] * rules.size
    if budget is None and not run.stopped:
        enumerated = enumerate_table(criterion, rules, run)[0]
    complete = all(families is not None for families in enumerated)
    if not complete:
        _grow(table, run, generator, budget or _FALLBACK_BUDGET)
    return tuple(found or table.families(child) for child, found in enumerate(enumerated)), complete


def enumerate_table(
    criterion: Criterion, rules: ParentRules, run: Run
) -> tuple[list[Families | None], int]:
    """Each node's complete sets and the calls made. After one node fails, no more are tried."""
    failed = False

    def one_node(child: int) -> tuple[Families | None, int]:
        nonlocal failed
        if failed:
            return None, 0
        found = enumerate_sets(criterion, rules, child, run.stop_flag)
        failed |= found.families is None
        return found.families, found.calls

    families, calls = zip(*run.map(one_node, range(rules.size)), strict=True)
    if failed and not run.stopped:
        # Which nodes were finished by then depends on the threads.
        return [None] * rules.size, sum(calls)
    return list(families), sum(calls)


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
