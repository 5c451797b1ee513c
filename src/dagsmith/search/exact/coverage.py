"""From data, a table that a proof can rest on: every useful set up to some number of parents."""

import dataclasses
import math
from collections.abc import Callable, Generator, Sequence
from typing import NamedTuple

from dagsmith.candidates.complete import Enumeration, enumerate_sets
from dagsmith.candidates.guarded import enumerate_guarded
from dagsmith.candidates.table import Families
from dagsmith.candidates.tolls import NO_TOLLS, Tolls
from dagsmith.criteria.criterion import Criterion
from dagsmith.knowledge.rules import ParentRules
from dagsmith.runtime.run import Run
from dagsmith.search.problem import Incumbent

# One node may take this many times its share of the budget, and the first few this much extra.
_UNEVENNESS, _HEAD_START = 4, 0.15
_NODES_A_STEP = 4


class Cover(NamedTuple):
    """`max_parents` is None if no larger set could be of use."""

    table: tuple[Families, ...]
    max_parents: int | None
    work: float = 0.0


Coverer = Callable[
    [Criterion, ParentRules, float, Run, Incumbent], Generator[float, None, Cover | None]
]


def cover(
    criterion: Criterion,
    rules: ParentRules,
    budget: float,
    run: Run,
    best: Incumbent,
    tolls: Sequence[Tolls] = (),
) -> Generator[float, None, Cover | None]:
    """The complete table under the rules, or None as soon as it looks dearer than the budget."""
    size, cost = rules.size, criterion.listing_cost
    limit = min(rules.parent_limit, criterion.parent_limit)
    if size * math.comb(size - 1, min(limit, 2)) * cost > budget:
        return None
    most_calls = budget / cost * _UNEVENNESS / size

    def one_node(child: int) -> Enumeration:
        if rules.linear:
            return enumerate_guarded(criterion, rules, child, run.stop_flag, most_calls)
        toll = tolls[child] if tolls else NO_TOLLS
        return enumerate_sets(criterion, rules, child, run.stop_flag, most_calls, toll)

    found: list[Enumeration] = []
    work = 0.0
    while len(found) < size:
        # A hopeless table usually shows at its first node.
        stop = min(len(found) + min(len(found) + 1, _NODES_A_STEP), size)
        batch = run.map(one_node, range(len(found), stop))
        run.check()
        calls = sum(node.calls for node in batch)
        best.count(calls)
        found, work = found + batch, work + calls * cost
        yield calls * cost
        is_behind = stop < size and work > budget * (stop / size + _HEAD_START)
        if is_behind or any(node.families is None for node in batch):
            return None
    is_cut = limit < size - 1 and any(node.is_cut for node in found)
    table = tuple(node.families for node in found if node.families is not None)
    return Cover(table, limit if is_cut else None, work)


def cover_incumbent(
    coverer: Coverer,
    criterion: Criterion,
    rules: ParentRules,
    budget: float,
    run: Run,
    best: Incumbent,
) -> Generator[float, None, Cover | None]:
    """With no parent limit given: a table for the best network's own, or more while that is
    cheap."""
    spare, limit, found = (
        min(budget / 10, 2e9),
        max(best.most_parents, 3 if rules.linear else 1),
        None,
    )
    while found is None or (found.max_parents == limit - 1 and 3 * found.work < spare):
        limited = dataclasses.replace(rules, max_parents=limit)
        larger = yield from coverer(
            criterion, limited, budget if found is None else spare, run, best
        )
        if larger is None:
            break
        found, limit = larger, limit + 1
    return found
