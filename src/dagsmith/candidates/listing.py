"""Every node's complete parent sets, by the quickest means and within a budget of work."""

import math
from collections.abc import Generator, Sequence
from typing import NamedTuple

from dagsmith.candidates.complete import Enumeration, enumerate_sets
from dagsmith.candidates.lattice.ascent import TooDearError, TooSparseError, list_together
from dagsmith.candidates.table import Families
from dagsmith.candidates.tolls import NO_TOLLS, Tolls
from dagsmith.criteria.criterion import Criterion
from dagsmith.criteria.discrete.criterion import DiscreteCriterion
from dagsmith.knowledge.rules import ParentRules
from dagsmith.runtime.run import Run

# One node may take this many times its share of the budget, and the first few this much extra.
_UNEVENNESS, _HEAD_START = 4, 0.15
_UNPRUNED_WITH_TOLLS = 3
_ROUNDING, _BOUNDLESS = 1e-6, 1e300


class Listing(NamedTuple):
    """`max_parents` is None if no larger set could be of use."""

    table: tuple[Families, ...]
    max_parents: int | None = None
    calls: int = 0
    bound: float = math.inf  # On the networks within the limit, if listing has shown one.


def list_sets(
    criterion: Criterion,
    rules: ParentRules,
    budget: float,
    run: Run,
    tolls: Sequence[Tolls] = (),
    margin: float = 0.0,
) -> Generator[float, None, Listing | None]:
    """Yields the work of each step. Returns None as soon as the whole looks dearer than the
    budget, or if a node has too many open sets to hold.

    With a `margin`, a set stays unless a subset beats it by more. Constant columns must then be
    barred from every arc.
    """
    margin = min(margin + _ROUNDING, _BOUNDLESS) if margin else 0.0
    size, limit = rules.size, min(rules.parent_limit, criterion.parent_limit)
    choices = [int(rules.optional_parents(child).sum()) for child in range(size)]
    unpruned = min(limit, _UNPRUNED_WITH_TOLLS if tolls else criterion.unpruned_parents)
    if sum(math.comb(count, min(unpruned, count // 2)) for count in choices) * 5 > budget:
        return None
    found: list[Enumeration | None] = [None] * size
    if (
        isinstance(criterion, DiscreteCriterion)
        and criterion.is_by_sets
        and not tolls
        and sum(choices) > size * (size - 1) / 3
    ):
        try:
            found = yield from list_together(criterion, rules, budget, run, margin)
        except TooDearError:
            return None
        except TooSparseError:
            pass

    cost = criterion.listing_cost(limit)
    left = [child for child in range(size) if found[child] is None]

    def one_node(child: int) -> Enumeration:
        most_calls = budget / cost * min(_UNEVENNESS / len(left), 1)
        toll = tolls[child] if tolls else NO_TOLLS
        return enumerate_sets(criterion, rules, child, run.stop_flag, most_calls, toll, margin)

    done, work = 0, 0.0
    while done < len(left):
        # A hopeless table usually shows at its first node, so the batches start small.
        children = left[done : 2 * done + 1]
        batch = run.map(one_node, children)
        run.check()
        for child, enumeration in zip(children, batch, strict=True):
            found[child] = enumeration
        step = cost * sum(node.calls for node in batch)
        done, work = done + len(batch), work + step
        yield step
        is_behind = done < len(left) and work > budget * (done / len(left) + _HEAD_START)
        if is_behind or any(node.families is None for node in batch):
            return None
    nodes = [node for node in found if node is not None]
    return Listing(
        tuple(node.families for node in nodes if node.families is not None),
        limit if limit < size - 1 and any(node.is_cut for node in nodes) else None,
        sum(node.calls for node in nodes),
    )
