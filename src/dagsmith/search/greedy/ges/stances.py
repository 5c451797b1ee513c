"""The families that each node has in the members of a class, with their gains.

A *stance* is a node and a clique of its undirected neighbours: in some member of the class,
exactly those are its parents beside the compelled ones. Every operator of GES changes one parent
of a stance.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from dagsmith.graph.pdag import Pdag
from dagsmith.runtime.arrays import Floats, Longs
from dagsmith.runtime.packing import pack
from dagsmith.runtime.run import Run, StoppedError
from dagsmith.search.greedy.gains import Gauges, measure_family
from dagsmith.search.problem import TIE

END = -1


class Stances(NamedTuple):
    """A node's rows form a list, from `first[node]` through `following` to END."""

    first: Longs
    following: Longs
    family: Longs  # As a bit set.
    gains: Floats
    promising: Longs  # The nodes whose gain is above zero.


class StanceBook:
    """Sets of nodes are Python integers here."""

    def __init__(self, gauges: Gauges, dag: Longs, run: Run) -> None:
        size = len(dag)
        self._gauges, self._run, self._bytes = gauges, run, dag[0].nbytes
        gains = np.zeros((size, size))
        gauges.measure_all(dag, gains)
        following = np.full(size, END)
        self.stances = Stances(np.arange(size), following, dag.copy(), gains, pack(gains > TIE))
        self._rows = [{_as_integer(family): row} for row, family in enumerate(dag)]
        self._unused: list[int] = []

    def update(self, pdag: Pdag, node: int) -> None:
        """List the node's stances afresh, and measure those that are new."""
        old, rows = self._rows[node], {}
        parents, last = _as_integer(pdag.parents[node]), END
        for clique in _cliques(pdag, _as_integer(pdag.undirected[node])):
            family = parents | clique
            row = rows[family] = old.pop(family) if family in old else self._measure(node, family)
            self.stances.following[row], last = last, row
        self.stances.first[node], self._rows[node] = last, rows
        self._unused += old.values()

    def _measure(self, node: int, family: int) -> int:
        self._run.check()
        if not self._unused:
            self._grow()
        row, stances = self._unused.pop(), self.stances
        stances.family[row] = np.frombuffer(family.to_bytes(self._bytes, "little"), np.int64)
        measure_family(self._gauges.get(), node, stances.family[row], stances.gains[row])
        stances.promising[row] = pack(stances.gains[row] > TIE)
        return row

    def _grow(self) -> None:
        count = len(self.stances.gains)
        if not self._run.has_room(2 * self.stances.gains.nbytes):
            self._run.stop("memory_limit")
            raise StoppedError
        doubled: list[Any] = [np.concatenate([each, each]) for each in self.stances[1:]]
        self.stances = Stances(self.stances.first, *doubled)
        self._unused += range(2 * count - 1, count - 1, -1)


def _as_integer(words: Longs) -> int:
    return int.from_bytes(words.tobytes(), "little")


def _cliques(pdag: Pdag, among: int) -> Iterator[int]:
    yield 0
    while among:
        member = among & -among
        among ^= member
        beside = among & _as_integer(pdag.adjacent[member.bit_length() - 1])
        yield from (member | clique for clique in _cliques(pdag, beside))
