"""Statements that no network can obey together, found without a search."""

from collections.abc import Iterable, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

import numpy as np

from dagsmith.graph.graph import Graph
from dagsmith.graph.pairs import Pair, spell_path
from dagsmith.graph.trails import open_trail, reach, steps_to
from dagsmith.knowledge.rules import ParentRules
from dagsmith.knowledge.stated import Stated
from dagsmith.runtime.errors import InputError


def check_consistent(stated: Stated) -> None:
    """What the required arcs alone would break is left to the check of those as a graph."""
    reasons = {
        **{pair: "{} is before {}".format(*pair) for pair in stated.before},
        **{pair: "{} is an ancestor of {}".format(*pair) for pair in stated.ancestor},
        **{arc: f"{spell_path(arc)} is required" for arc in stated.require},
    }
    sorter: TopologicalSorter[str] = TopologicalSorter()
    for earlier, later in reasons:
        sorter.add(later, earlier)
    try:
        sorter.prepare()
    except CycleError as error:
        first = (loop := error.args[1][1:]).index(min(loop))
        cycle = loop[first:] + loop[: first + 1]
        steps = [reasons[step] for step in pairwise(cycle)]
        raise _clash([*steps, f"that is the cycle {spell_path(cycle)}"]) from None
    for clash in (*_barred_paths(stated, reasons), *_barred_pairs(stated)):
        raise _clash(clash)


def check_paths(stated: Stated, rules: ParentRules, names: Sequence[str]) -> None:
    """Refuse an ancestor or an adjacency for which the other statements leave no arc."""
    if not (stated.ancestor or stated.adjacent):
        return
    place, allowed = {name: node for node, name in enumerate(names)}, rules.allowed_arcs()
    for child, required in enumerate(rules.required):
        if len(required) >= rules.limit_of(child):
            allowed[child] = np.isin(np.arange(rules.size), required)
    blame = "the forbidden arcs, the order or the limits on parents leave no"
    for one, two in stated.adjacent:
        if not (allowed[place[one], place[two]] or allowed[place[two], place[one]]):
            raise _clash([f"{one} is adjacent to {two}", f"{blame} arc between them"])
    for one, two in stated.ancestor:
        above = allowed[place[two]]
        while not above[place[one]]:
            if ((wider := above | allowed[above].any(axis=0)) == above).all():
                raise _clash([f"{one} is an ancestor of {two}", f"{blame} path"])
            above = wider


def _barred_paths(stated: Stated, reasons: dict[Pair, str]) -> Iterator[list[str]]:
    """Paths that ancestors and required arcs imply, and that other statements rule out."""
    if not stated.ancestor:
        return
    implied = Graph(stated.names, {*stated.require, *stated.ancestor})
    bars = [([one], {two}, f"{one} is no ancestor of {two}") for one, two in stated.not_ancestor]
    for place, tier in enumerate(stated.tiers[1:], 1):
        earlier = {name for each in stated.tiers[:place] for name in each}
        bars.append((list(tier), earlier, "no path leads from a later tier to an earlier one"))
    for sources, targets, statement in bars:
        below = reach(implied.children, sources)
        for target in sorted(targets.intersection(below)):
            yield [*(reasons[step] for step in steps_to(below, target)), statement]
    for each in stated.independent:
        # A given node might lie on the path to a descendant, and block it.
        if not each.given and (trail := open_trail(implied.parents, implied.children, *each)):
            yield [*(reasons[arc] for arc in trail), str(each)]


def _barred_pairs(stated: Stated) -> Iterator[list[str]]:
    barred = stated.barred_arcs
    for one, two in stated.adjacent:
        statement = f"{one} is adjacent to {two}"
        if (one, two) in stated.not_adjacent:
            yield [statement, f"{one} is not adjacent to {two}"]
        if {(one, two), (two, one)} <= barred:
            yield [statement, f"{one} -> {two} and {two} -> {one} are forbidden"]
        for each in stated.independent:
            if (one in each.x and two in each.y) or (one in each.y and two in each.x):
                yield [statement, str(each)]
    pairs = {*stated.adjacent, *((min(arc), max(arc)) for arc in stated.require)}
    if stated.adjacent and stated.max_arcs is not None and len(pairs) > stated.max_arcs:
        yield [f"{len(pairs)} pairs are adjacent or required", f"max_arcs is {stated.max_arcs}"]


def _clash(statements: Iterable[str]) -> InputError:
    return InputError(f"the knowledge contradicts itself: {'; '.join(statements)}")
