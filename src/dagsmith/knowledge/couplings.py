"""Constraints that tie the families of several numbered nodes together.

Each says how a graph breaks it, as a clause that every obedient DAG satisfies. That one answer
serves the final check, the cuts of the integer programme, and the mending in local search.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from dagsmith.graph.trails import open_trail, reach, steps_to
from dagsmith.knowledge.linear import is_between
from dagsmith.runtime.arrays import Flags

Arc = tuple[int, int]
Block = tuple[Collection[int], Collection[int]]  # Tails and heads.


class Digraph:
    def __init__(self, parents: Sequence[Collection[int]]) -> None:
        self.parents, self.size = parents, len(parents)

    @cached_property
    def arcs(self) -> list[Arc]:
        return [(tail, head) for head, tails in enumerate(self.parents) for tail in tails]

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.parents]
        for tail, head in self.arcs:
            children[tail].append(head)
        return children

    def above(self, nodes: Collection[int]) -> dict[int, int]:
        return reach(self.parents.__getitem__, nodes)

    def below(self, nodes: Collection[int]) -> dict[int, int]:
        return reach(self.children.__getitem__, nodes)


class Breach(NamedTuple):
    """One of the `present` arcs must go, or an arc of an `absent` block must come.

    Any arc of a `shortcuts` block would end the breach at once.
    """

    present: Sequence[Arc] = ()
    absent: Sequence[Block] = ()
    shortcuts: Sequence[Block] = ()

    def as_matrices(self, size: int) -> tuple[Flags, Flags]:
        """The present and the absent arcs, by head and tail."""
        present, absent = np.zeros((2, size, size), np.bool_)
        for tail, head in self.present:
            present[head, tail] = True
        for tails, heads in self.absent:
            absent[np.ix_(list(heads), list(tails))] = True
        return present, absent


@dataclass(frozen=True)
class Coupling(ABC):
    """`kind` is the key under which the user made the `statement`."""

    kind: str
    statement: str

    @property
    def is_hereditary(self) -> bool:
        """Whether losing an arc never breaks it, so that sets which a subset beats may go."""
        return True

    @abstractmethod
    def breaches(self, graph: Digraph) -> Iterator[Breach]:
        """Some of the ways in which the graph breaks it; at least one if it does."""


def first_breach(
    couplings: Sequence[Coupling], parents: Sequence[Collection[int]]
) -> Breach | None:
    graph = Digraph(parents)
    return next((breach for each in couplings for breach in each.breaches(graph)), None)


@dataclass(frozen=True)
class Weighted(Coupling):
    """The weights of the arcs that are present add up to within the limits."""

    weights: tuple[tuple[Arc, float], ...]
    at_least: float
    at_most: float

    @property
    def is_hereditary(self) -> bool:
        signs = {weight > 0 for _, weight in self.weights if weight}
        if len(signs) < 2:  # Losing arcs then takes the sum towards zero.
            return is_between(0, self.at_least, self.at_most)
        return math.isinf(self.at_least) and math.isinf(self.at_most)

    def breaches(self, graph: Digraph) -> Iterator[Breach]:
        held = {arc: weight for arc, weight in self.weights if arc[0] in graph.parents[arc[1]]}
        total = math.fsum(held.values())
        if not is_between(total, self.at_least, self.at_most):
            sign = 1 if total < self.at_least else -1
            wanted = (arc for arc, weight in self.weights if sign * weight > 0 and arc not in held)
            yield Breach(
                [arc for arc, weight in held.items() if sign * weight < 0],
                [((tail,), (head,)) for tail, head in wanted],
            )


@dataclass(frozen=True)
class ArcLimit(Coupling):
    most: int

    def breaches(self, graph: Digraph) -> Iterator[Breach]:
        if len(graph.arcs) > self.most:
            yield Breach(graph.arcs)


@dataclass(frozen=True)
class Path(Coupling):
    source: int
    target: int

    @property
    def is_hereditary(self) -> bool:
        return False

    def breaches(self, graph: Digraph) -> Iterator[Breach]:
        above = graph.above([self.target])
        if self.source not in above:
            below, nodes = graph.below([self.source]), range(graph.size)
            shortcuts = [(below, above)]
            yield Breach((), [([node for node in nodes if node not in above], above)], shortcuts)
            yield Breach((), [(below, [node for node in nodes if node not in below])], shortcuts)


@dataclass(frozen=True)
class NoPath(Coupling):
    sources: frozenset[int]
    targets: tuple[int, ...]

    def breaches(self, graph: Digraph) -> Iterator[Breach]:
        above = graph.above(self.targets)
        for node in above:
            if node in self.sources:
                yield Breach([(tail, head) for head, tail in steps_to(above, node)[::-1]])


@dataclass(frozen=True)
class Ordering(Coupling):
    """The pairs, taken as arcs, close no cycle with the graph's."""

    pairs: frozenset[Arc]

    def breaches(self, graph: Digraph) -> Iterator[Breach]:
        sorter = TopologicalSorter(dict(enumerate(graph.parents)))
        for earlier, later in sorted(self.pairs):
            sorter.add(later, earlier)
        try:
            sorter.prepare()
        except CycleError as error:
            yield Breach([arc for arc in pairwise(error.args[1]) if arc not in self.pairs])


@dataclass(frozen=True)
class Separation(Coupling):
    x: tuple[int, ...]
    y: tuple[int, ...]
    given: tuple[int, ...]

    def breaches(self, graph: Digraph) -> Iterator[Breach]:
        neighbours = (graph.parents.__getitem__, graph.children.__getitem__)
        for one, other in ((self.x, self.y), (self.y, self.x)):
            if trail := open_trail(*neighbours, one, other, self.given):
                yield Breach(trail)


@dataclass(frozen=True)
class Polytree(Coupling):
    """No cycle, even with the directions ignored."""

    def breaches(self, graph: Digraph) -> Iterator[Breach]:
        before: dict[int, int] = {}
        for root in range(graph.size):
            if root not in before:
                before |= reach(lambda node: (*graph.parents[node], *graph.children[node]), [root])
        for tail, head in graph.arcs:
            if before[tail] != head and before[head] != tail:
                steps = sorted({*steps_to(before, tail)} ^ {*steps_to(before, head)})
                arcs = (step if step[0] in graph.parents[step[1]] else step[::-1] for step in steps)
                yield Breach([*arcs, (tail, head)])


@dataclass(frozen=True)
class Chordal(Coupling):
    """No v-structure: any two parents of a node are adjacent."""

    @property
    def is_hereditary(self) -> bool:
        return False

    def breaches(self, graph: Digraph) -> Iterator[Breach]:
        for child, parents in enumerate(graph.parents):
            for one, other in combinations(parents, 2):
                if one not in graph.parents[other] and other not in graph.parents[one]:
                    yield self.immorality(one, other, child)

    @staticmethod
    def immorality(one: int, other: int, child: int) -> Breach:
        return Breach([(one, child), (other, child)], [((one,), (other,)), ((other,), (one,))])
