"""Complete parent sets where linear constraints may make a node keep a parent that does harm."""

import dataclasses
import itertools

from dagsmith.candidates.complete import Enumeration, enumerate_sets
from dagsmith.candidates.table import Families
from dagsmith.criteria.criterion import Criterion
from dagsmith.knowledge.rules import ParentRules
from dagsmith.runtime.arrays import Longs

# What starting an enumeration costs, in families scored.
_CALLS_A_START = 3000


def enumerate_guarded(
    criterion: Criterion, rules: ParentRules, child: int, stop_flag: Longs, most_calls: float
) -> Enumeration:
    """A subset stands in for a set only if it has the same guarded parents: those whose loss
    could break a constraint. So each combination of them is enumerated apart."""
    free, required = rules.optional_parents(child), rules.required[child]
    guarded = sorted(
        {parent for rule in rules.linear for parent in rule.guards(child) if free[parent]}
    )
    room = min(rules.parent_limit, criterion.parent_limit) - len(required)
    scored_sets, calls, is_cut = [], 0, len(guarded) > room
    sizes = range(min(max(room, 0), len(guarded)) + 1)
    for starts, kept in enumerate(
        itertools.chain.from_iterable(itertools.combinations(guarded, size) for size in sizes)
    ):
        narrowed = dataclasses.replace(
            rules,
            required=(tuple(sorted(required + kept)),) * rules.size,
            forbidden=((*rules.forbidden[child], *guarded),) * rules.size,
        )
        left = most_calls - calls - starts * _CALLS_A_START
        families, more, cut = enumerate_sets(criterion, narrowed, child, stop_flag, left)
        calls, is_cut = calls + more, is_cut or cut
        if families is None or left < 0:
            return Enumeration(None, calls)
        scored_sets += [(score, families.members(row)) for row, score in enumerate(families.scores)]
    return Enumeration(Families.of(scored_sets), calls, is_cut)
