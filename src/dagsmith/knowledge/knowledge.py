"""Knowledge as users state it: by name."""

import dataclasses
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Unpack

from dagsmith.graph.graph import Graph
from dagsmith.graph.numbering import number_parents
from dagsmith.graph.pairs import Pair, spell_path
from dagsmith.knowledge.contradictions import check_consistent, check_paths
from dagsmith.knowledge.couplings import Digraph
from dagsmith.knowledge.rules import ParentRules
from dagsmith.knowledge.stated import Stated
from dagsmith.knowledge.statements import READERS, Statements
from dagsmith.knowledge.translation import couplings_of, rules_of
from dagsmith.runtime.errors import InputError, unknown_name


@dataclass(frozen=True, init=False, repr=False)
class Knowledge(Stated):
    """What a network must be like. Every keyword is optional, and `a & b` holds both.

    Statements that plainly contradict each other are refused on creation.

    Args:
        require, forbid: (parent, child) arcs that are present, or absent.
        adjacent, not_adjacent: Pairs with an arc in either direction, or with none.
        ancestor, not_ancestor: Pairs with a directed path from the first to the second, or none.
        before: Pairs that all hold in one topological order.
        tiers: Lists of names. No path leads from a later list to an earlier one.
        independent: d-separations, each `(x, y, given)` or a dict with those keys.
        polytree: No cycle, even with directions ignored.
        chordal: No v-structure.
        max_parents, parent_limits: The most parents of any node, and a dict of those by name.
        max_arcs: The most arcs in all.
        linear: Constraints made with `Linear`.
    """

    def __init__(self, **statements: Unpack[Statements]) -> None:
        for key in statements.keys() - READERS.keys():
            raise unknown_name("keyword", key, READERS)
        for kind, (read, nothing) in READERS.items():
            object.__setattr__(self, kind, read(statements.get(kind, nothing)))
        check_consistent(self)
        if clashes := list(self._breaches(Graph(arcs=self.require), only_lasting=True)):
            raise InputError(f"the required arcs contradict the knowledge: {'; '.join(clashes)}")

    def __repr__(self) -> str:
        return f"Knowledge({', '.join(f'{kind}={getattr(self, kind)!r}' for kind in self.kinds)})"

    def __and__(self, other: Knowledge) -> Knowledge:
        if self.tiers and other.tiers and self.tiers != other.tiers:
            raise InputError("tiers are stated twice, and differently; give them in one place")
        both: Any = {
            field.name: _both(getattr(self, field.name), getattr(other, field.name))
            for field in dataclasses.fields(self)
        }
        # Sorted like this, the lower of two limits for a node comes last and stays.
        limits = dict(sorted(both["parent_limits"], reverse=True))
        return Knowledge(**both | {"tiers": self.tiers or other.tiers, "parent_limits": limits})

    def rules(self, names: Sequence[str]) -> ParentRules:
        """The same statements, with each variable as its place in `names`."""
        for name in set(self.names).difference(names):
            raise unknown_name("variable", name, names)
        rules = rules_of(self, names)
        check_paths(self, rules, names)
        return rules

    def breaches(self, graph: Graph) -> tuple[str, ...]:
        """A sentence for each statement that the DAG breaks."""
        return tuple(self._breaches(graph, only_lasting=False))

    def judge(self, graph: Graph, only_lasting: bool) -> tuple[str, ...]:
        """The `breaches`, or only those that no further arc could mend."""
        return tuple(self._breaches(graph, only_lasting))

    def _breaches(self, graph: Graph, only_lasting: bool) -> Iterator[str]:
        arcs = set(graph.arcs)
        for arc in () if only_lasting else self.require:
            if arc not in arcs:
                yield f"the required arc {spell_path(arc)} is missing"
        for arc in sorted(arcs & self.barred_arcs):
            reason = "" if arc in self.forbid else ", as the two are not adjacent"
            yield f"the arc {spell_path(arc)} is forbidden{reason}"
        limits = dict(self.parent_limits)
        for node, count in Counter(child for _, child in graph.arcs).items():
            limit = _both(self.max_parents, limits.get(node))
            if limit is not None and count > limit:
                yield f"{node} has {count} parents and the limit is {limit}"
        names = list(dict.fromkeys([*graph.nodes, *self.names]))
        if couplings := couplings_of(self, names):
            numbered = Digraph(number_parents(graph.arcs, names))
        for coupling in couplings:
            breach = next(coupling.breaches(numbered), None)
            if breach is not None and (coupling.is_hereditary or not only_lasting):
                culprits = _spell_arcs([(names[one], names[two]) for one, two in breach.present])
                yield f'"{coupling.statement}" is broken{culprits}'


def _both(one: Any, other: Any) -> Any:
    if one is None or other is None:
        return other if one is None else one
    if isinstance(one, bool):
        return one or other
    return one + other if isinstance(one, tuple) else min(one, other)


def _spell_arcs(arcs: Sequence[Pair]) -> str:
    """Arcs that follow each other are written as one path."""
    paths: list[list[str]] = []
    for tail, head in arcs[:20]:
        if not (paths and paths[-1][-1] == tail):
            paths.append([tail])
        paths[-1].append(head)
    return f" by {', '.join(map(spell_path, paths))}{', ...' * (len(arcs) > 20)}" if arcs else ""
