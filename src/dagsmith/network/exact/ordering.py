"""Choosing the order in which variables are summed out, which settles the cost."""

from typing import NamedTuple

import numpy as np

from dagsmith.network.exact.factors import MESSAGE, NONE, Factors, include, new_factor, reserve
from dagsmith.runtime.arrays import Floats, Ints, Longs
from dagsmith.runtime.bits import widen
from dagsmith.runtime.bitsets import flip, has, list_members
from dagsmith.runtime.compile import inlined, routine, slicing
from dagsmith.runtime.packing import words_for

# No one greedy rule suits every network: the least weight of added edges, the smallest table,
# and the fewest added edges.
WEIGHTED_FILL, WEIGHT, FILL = range(3)
# Entries for each variable below which another plan would cost more than it could save.
_CHEAP = 1000


class Plan(NamedTuple):
    """A variable's bucket is a table over itself, changing fastest, and its message's scope."""

    order: Longs
    rank: Longs
    message: Longs
    table: Longs  # Where the bucket starts in the arena.
    first: Longs  # Its first factor.
    steps: Longs
    adjacent: Longs
    penalty: Floats
    listed: Ints
    aligned: Ints


def new_plan(size: int, entries: int) -> Plan:
    order, rank, message, table, first, steps = np.zeros((6, size), np.int64)
    adjacent = np.empty(size * words_for(size), np.int64)
    listed, aligned = np.empty((2, size), np.int32), np.empty(entries, np.int32)
    return Plan(
        order, rank, message, table, first, steps, adjacent, np.empty(size), listed, aligned
    )


@routine
def make_plan(factors: Factors, plan: Plan, most_entries: float) -> float:
    """The entries that the best plan takes; infinity if none is within `most_entries`."""
    totals = factors.totals[0]
    count, entries, largest = totals["factors"], totals["entries"], totals["largest"]
    best_rule, least = widen(WEIGHTED_FILL), np.inf
    for attempt in range(4):
        rule = attempt if attempt <= FILL else best_rule
        totals["factors"], totals["entries"], totals["largest"] = count, entries, largest
        if _eliminate(factors, plan, rule, most_entries) and totals["entries"] <= least:
            best_rule, least = rule, totals["entries"]
            if attempt >= FILL or least <= _CHEAP * (totals["variables"] + 1):
                _fill_buckets(factors, plan)
                return least
        elif attempt == FILL and least == np.inf:
            break
    return np.inf


@slicing
def _neighbours(factors: Factors, plan: Plan, variable: int) -> Longs:
    return plan.adjacent[variable * _words(factors) :][: _words(factors)]


@inlined
def _words(factors: Factors) -> int:
    return (factors.totals[0]["variables"] + 63) >> 6


@routine
def _eliminate(factors: Factors, plan: Plan, rule: int, most_entries: float) -> bool:
    totals, count = factors.totals[0], factors.totals[0]["variables"]
    for word in range(count * _words(factors)):
        plan.adjacent[word] = 0
    for factor in range(totals["factors"]):
        scope = factors.scope[factor, : factors.about[factor]["width"]]
        for one in scope:
            for other in scope:
                if one != other and not has(_neighbours(factors, plan, one), other):
                    flip(_neighbours(factors, plan, one), other)
    for variable in range(count):
        plan.penalty[variable] = _penalty(factors, plan, variable, rule, most_entries)
    for rank in range(count):
        chosen = widen(0)
        for variable in range(count):
            if plan.penalty[variable] < plan.penalty[chosen]:
                chosen = variable
        if plan.penalty[chosen] == np.inf or totals["entries"] > most_entries:
            return False
        plan.order[rank], plan.rank[chosen] = chosen, rank
        _remove(factors, plan, chosen, rule, most_entries)
    return totals["entries"] <= most_entries


@inlined
def _remove(factors: Factors, plan: Plan, variable: int, rule: int, most_entries: float) -> None:
    """Give the variable its bucket, and join its neighbours."""
    message = plan.message[variable] = new_factor(factors, MESSAGE, variable, False)
    for other in list_members(_neighbours(factors, plan, variable), plan.listed[0]):
        include(factors, message, widen(other))
        flip(_neighbours(factors, plan, widen(other)), variable)
    about = factors.about[message]
    about["base"] = reserve(factors, about["size"])
    plan.table[variable] = reserve(factors, about["size"] * factors.arity[variable])
    plan.penalty[variable] = np.inf
    scope = factors.scope[message, : about["width"]]
    for one in scope:
        for other in scope:
            ours, theirs = _neighbours(factors, plan, one), _neighbours(factors, plan, other)
            if one < other and not has(ours, other):
                for shared in list_members(ours, plan.listed[0]):
                    if has(theirs, widen(shared)):
                        plan.penalty[shared] -= _edge_penalty(factors, one, other, rule)
                flip(ours, other)
                flip(theirs, one)
    for other in scope:
        plan.penalty[other] = _penalty(factors, plan, other, rule, most_entries)


@routine
def _penalty(factors: Factors, plan: Plan, variable: int, rule: int, most_entries: float) -> float:
    """What the rule minimises. Among ties, the smaller table wins."""
    others = list_members(_neighbours(factors, plan, variable), plan.listed[1])
    size, added = float(factors.arity[variable]), 0.0
    for other in others:
        size *= factors.arity[other]
        if size > most_entries:
            return np.inf
    for place in range(len(others)):
        one = widen(others[place])
        for other in others[:place]:
            if not has(_neighbours(factors, plan, one), widen(other)):
                added += _edge_penalty(factors, one, widen(other), rule)
    return added + size / (2 * most_entries)


@inlined
def _edge_penalty(factors: Factors, one: int, other: int, rule: int) -> float:
    if rule == WEIGHTED_FILL:
        return float(factors.arity[one] * factors.arity[other])
    return 1.0 if rule == FILL else 0.0


@inlined
def _fill_buckets(factors: Factors, plan: Plan) -> None:
    """Put each factor with the first of its variables to go."""
    for variable in range(factors.totals[0]["variables"]):
        plan.first[variable] = NONE
    for factor in range(factors.totals[0]["factors"]):
        width = factors.about[factor]["width"]
        if width:
            rank = len(plan.rank)
            for variable in factors.scope[factor, :width]:
                rank = min(rank, plan.rank[variable])
            factors.about[factor]["next"] = plan.first[plan.order[rank]]
            plan.first[plan.order[rank]] = factor
