"""Creating parent sets from the data as the duals ask for them (Cussens 2020, section 3).

The multiplier of each cluster row is a toll on the sets that it counts. If every node takes its
best set net of tolls, the total plus the rows' limits bounds all networks. So a set that falls
short of its node's best by more than the gap to the incumbent is in no better network.
"""

import dataclasses
import math
from collections.abc import Generator

import numpy as np

from dagsmith.candidates.listing import Listing, list_sets
from dagsmith.candidates.table import Families
from dagsmith.candidates.tolls import Tolls
from dagsmith.criteria.criterion import Criterion
from dagsmith.criteria.scorer import extension_pass, focus_on, local_score
from dagsmith.knowledge.rules import ParentRules
from dagsmith.runtime.packing import unpack
from dagsmith.runtime.run import Run
from dagsmith.search.exact.choices import choices_of
from dagsmith.search.exact.lp.tree import solve_root
from dagsmith.search.exact.part import Part
from dagsmith.search.problem import TIE, Incumbent

Sets = list[dict[tuple[int, ...], float]]

_FIRST_PARENTS = 2
_SETS_EXTENDED = 5
_SAFETY = 1e-5


def list_by_pricing(
    best: Incumbent, criterion: Criterion, rules: ParentRules, budget: float, run: Run
) -> Generator[float, None, Listing | None]:
    """A table that holds the incumbent and, up to dominance, every better network."""
    first_limit = max(min(_FIRST_PARENTS, rules.parent_limit), *map(len, rules.required))
    small = dataclasses.replace(rules, max_parents=first_limit)
    first = yield from list_sets(criterion, small, budget, run)
    if first is None or best.parents is None:
        return None
    best.count(first.calls)
    sets: Sets = [{} for _ in first.table]
    _add(sets, first.table)
    for child, parents in enumerate(best.parents):
        sets[child][parents] = local_score(criterion, child, parents)

    while (tolls := (yield from _price(sets, run, best))) is not None:
        if _extend_best_sets(criterion, rules, sets, tolls, run, best):
            continue
        exact = yield from list_sets(criterion, rules, budget, run, tolls)
        if exact is None:
            return None
        before = _best_net_scores(_table(sets), tolls)
        _add(sets, exact.table)
        # A new best set for a node would widen the gap that the floors were taken from.
        if _best_net_scores(_table(sets), tolls).sum() <= before.sum() + _SAFETY / 2:
            best.details["parent_sets"] = sum(map(len, sets))
            return exact._replace(table=_table(sets))
        best.count(exact.calls)
    return None


def _price(sets: Sets, run: Run, best: Incumbent) -> Generator[float, None, list[Tolls] | None]:
    """Each node's tolls and floor, from the relaxation over the sets so far."""
    table, size = _table(sets), len(sets)
    costs = [families.scores.max() - families.scores for families in table]
    # With no incumbent to cut it off, the relaxation ends with its true duals.
    part = Part(choices_of(table, np.arange(size), costs))
    relaxation = yield from solve_root(part, run, is_rounded=False)
    if relaxation is None:
        return None
    cuts, prices = relaxation.basis().cuts, relaxation.multipliers
    cuts, prices = cuts.pick(binding := (cuts.least > 0) & (prices > 0)), prices[binding]
    clusters = unpack(cuts.cluster, size)
    tolls = [Tolls(clusters[own], cuts.least[own], prices[own], -math.inf) for own in clusters.T]
    nets = _best_net_scores(table, tolls)
    gap = math.fsum([*nets, *(prices * (clusters.sum(axis=1) - cuts.least)), -best.score])
    return [toll._replace(floor=net - gap - _SAFETY) for toll, net in zip(tolls, nets, strict=True)]


def _extend_best_sets(
    criterion: Criterion,
    rules: ParentRules,
    sets: Sets,
    tolls: list[Tolls],
    run: Run,
    best: Incumbent,
) -> bool:
    """Quick pricing: add each node's best one-parent extensions, if they beat all its sets."""
    scorer, scores, is_added = criterion.scorers.get(), np.empty(rules.size), False
    for child, (families, toll) in enumerate(zip(_table(sets), tolls, strict=True)):
        run.check()
        nets, free = toll.net(families), rules.optional_parents(child)
        limit = min(rules.limit_of(child), criterion.parent_limit)
        focus_on(scorer, np.flatnonzero(free).astype(np.int32))
        for row in np.argsort(-nets, kind="stable")[:_SETS_EXTENDED].tolist():
            members = families.members(row)
            others = np.setdiff1d(np.flatnonzero(free), members)
            if len(members) >= limit or not len(others):
                continue
            extension_pass(scorer, child, np.array(members, np.int32), scores)
            best.count(len(others))
            larger = Families.of((scores[other], (*members, other)) for other in others)
            top = int((larger_nets := toll.net(larger)).argmax())
            if larger_nets[top] > nets.max() + TIE:
                sets[child][larger.members(top)], is_added = larger.scores[top], True
    criterion.check()
    return is_added


def _add(sets: Sets, table: tuple[Families, ...]) -> None:
    for known, families in zip(sets, table, strict=True):
        for row, score in enumerate(families.scores.tolist()):
            known.setdefault(families.members(row), score)


def _table(sets: Sets) -> tuple[Families, ...]:
    return tuple(Families.of(zip(known.values(), known, strict=True)) for known in sets)


def _best_net_scores(table: tuple[Families, ...], tolls: list[Tolls]) -> np.ndarray:
    return np.array([toll.net(families).max() for families, toll in zip(table, tolls, strict=True)])
