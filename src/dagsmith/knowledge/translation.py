"""From statements about names to rules about numbered nodes."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

import numpy as np

from dagsmith.graph.numbering import number_parents
from dagsmith.knowledge import couplings as kinds
from dagsmith.knowledge.rules import ByNode, ParentRules
from dagsmith.knowledge.stated import Stated
from dagsmith.runtime.arrays import Flags

_BAR_SINGLE_ARCS = {"ancestor", "not_ancestor", "before", "tiers", "independent"}


def rules_of(stated: Stated, names: Sequence[str]) -> ParentRules:
    size, limits = len(names), dict(stated.parent_limits)
    within = _arcs_left(stated, names) if _BAR_SINGLE_ARCS & {*stated.kinds} else None
    # Barring the backward arcs is enough where the statements place every node.
    settled = set()
    if sum(map(len, stated.tiers)) == size or len(stated.tiers) < 2:
        settled.add("tiers")
    if stated.before and _precedes(stated, names).sum() == math.comb(size, 2):
        settled.add("before")
    couplings = tuple(each for each in couplings_of(stated, names) if each.kind not in settled)
    left = {coupling.kind for coupling in couplings}
    earlier, has_tiers = _earlier(stated, names, "tiers" in left) if left else ((), False)
    return ParentRules(
        number_parents(stated.require, names),
        number_parents(stated.barred_arcs, names),
        stated.max_parents,
        tuple(limits.get(name, size) for name in names) if limits else (),
        couplings,
        earlier if any(earlier) else (),
        is_ordering=left <= {"before"} or (left == {"tiers"} and has_tiers and not stated.before),
        within=within,
    )


def couplings_of(stated: Stated, names: Sequence[str]) -> list[kinds.Coupling]:
    return list(_couplings(stated, {name: node for node, name in enumerate(names)}))


def _couplings(stated: Stated, number: dict[str, int]) -> Iterator[kinds.Coupling]:
    def numbered(group: Sequence[str]) -> tuple[int, ...]:
        return tuple(number[name] for name in group)

    if stated.before:
        pairs = frozenset((number[one], number[two]) for one, two in stated.before)
        listed = ", ".join(f"{one} before {two}" for one, two in stated.before[:10])
        yield kinds.Ordering("before", listed + ", ..." * (len(pairs) > 10), pairs)
    for place, tier in enumerate(stated.tiers[:-1], 1):
        later = frozenset(number[name] for each in stated.tiers[place:] for name in each)
        statement = f"no path leads from a later tier into tier {place}"
        yield kinds.NoPath("tiers", statement, later, numbered(tier))
    for one, two in stated.not_ancestor:
        statement = f"{one} is no ancestor of {two}"
        yield kinds.NoPath("not_ancestor", statement, frozenset([number[one]]), (number[two],))
    for each in stated.independent:
        yield kinds.Separation("independent", str(each), *map(numbered, each))
    for one, two in stated.adjacent:
        ways = (((number[one], number[two]), 1.0), ((number[two], number[one]), 1.0))
        yield kinds.Weighted("adjacent", f"{one} is adjacent to {two}", ways, 1, math.inf)
    for one, two in stated.ancestor:
        yield kinds.Path("ancestor", f"{one} is an ancestor of {two}", number[one], number[two])
    for linear in stated.linear:
        weights = tuple(((number[one], number[two]), size) for (one, two), size in linear.weights)
        yield kinds.Weighted("linear", str(linear), weights, linear.at_least, linear.at_most)
    if stated.polytree:
        yield kinds.Polytree("polytree", "the network is a polytree")
    if stated.chordal:
        yield kinds.Chordal("chordal", "the network is chordal")
    if stated.max_arcs is not None:
        yield kinds.ArcLimit("max_arcs", f"at most {stated.max_arcs} arcs", stated.max_arcs)


def _precedes(stated: Stated, names: Sequence[str]) -> Flags:
    """[later, earlier]: what the order, the ancestors and the required arcs imply together."""
    direct = number_parents((*stated.before, *stated.ancestor, *stated.require), names)
    precedes = np.zeros((len(names), len(names)), np.bool_)
    for later in TopologicalSorter(dict(enumerate(direct))).static_order():
        for earlier in direct[later]:
            precedes[later] |= precedes[earlier]
            precedes[later, earlier] = True
    return precedes


def _arcs_left(stated: Stated, names: Sequence[str]) -> Flags:
    """[child, parent]: the arcs that do not break a statement all by themselves."""
    place = {name: node for node, name in enumerate(names)}
    within = np.ascontiguousarray(~_precedes(stated, names).T)
    earlier: list[int] = []
    for tier in ([place[name] for name in each] for each in stated.tiers):
        within[np.ix_(earlier, tier)] = False
        earlier += tier
    for one, two in stated.not_ancestor:
        within[place[two], place[one]] = False
    for x, y, _ in (
        [[place[name] for name in part] for part in each] for each in stated.independent
    ):
        within[np.ix_(x, y)] = within[np.ix_(y, x)] = False
    return within


def _earlier(stated: Stated, names: Sequence[str], with_tiers: bool) -> tuple[ByNode, bool]:
    """Also whether the tiers are in it. They bar paths, and so may go against the stated order."""
    pairs = number_parents({*stated.before, *stated.ancestor}, names)
    if not with_tiers:
        return pairs, False
    place, earlier = {name: node for node, name in enumerate(names)}, list(pairs)
    sorter = TopologicalSorter(dict(enumerate(number_parents(stated.require, names))))
    for node, others in enumerate(pairs):
        sorter.add(node, *others)
    for boundary, (first, second) in enumerate(pairwise(stated.tiers), len(names)):
        before = tuple(place[name] for name in first)
        sorter.add(boundary, *before)
        for node in (place[name] for name in second):
            earlier[node] = tuple({*pairs[node], *before}) if pairs[node] else before
            sorter.add(node, boundary)
    with suppress(CycleError):
        sorter.prepare()
        return tuple(earlier), True
    return pairs, False
