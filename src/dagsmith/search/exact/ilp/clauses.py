"""Rows over the family variables, from the couplings that a solution of the relaxation breaks."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dagsmith.knowledge.couplings import Breach, Chordal, Coupling, Digraph, Polytree
from dagsmith.runtime.arrays import Flags, Floats, Ints

# A fractional solution is read as the graphs of the arcs above each of these weights.
_THRESHOLDS = (1e-6, 0.2, 0.5, 0.8)
_BREACHES_A_COUPLING = 50
_VIOLATED = 1e-3


class Row(NamedTuple):
    """The coefficients of all the families add up to at most the limit."""

    coefficients: Ints
    limit: int


class Clauses:
    """`members[family, node]` says if the node is a parent, and `owner` gives the child."""

    def __init__(self, couplings: Sequence[Coupling], owner: Ints, members: Flags) -> None:
        self._couplings, self._owner, self._size = couplings, owner, members.shape[1]
        self._families, self._parents = np.nonzero(members)
        self._members = members
        self._children = owner[self._families]

    def violated(self, weights: Floats) -> list[Row]:
        """For whole weights, there is a row exactly if the graph breaks a coupling."""
        if not self._couplings:
            return []
        cells = self._children * self._size + self._parents
        arcs = np.bincount(cells, weights[self._families], self._size**2).reshape(self._size, -1)
        rows: dict[bytes, Row] = {}
        for row in (*self._candidates(arcs.astype(np.float64)), *self._marriages(weights, arcs)):
            if row.coefficients @ weights > row.limit + _VIOLATED:
                rows[row.coefficients.tobytes()] = row
        return list(rows.values())

    def _candidates(self, arcs: Floats) -> Iterator[Row]:
        graphs = {(held := arcs > bar).tobytes(): held for bar in _THRESHOLDS}
        for graph in (
            Digraph([np.flatnonzero(r).tolist() for r in each]) for each in graphs.values()
        ):
            for coupling in self._couplings:
                breaches = itertools.islice(coupling.breaches(graph), _BREACHES_A_COUPLING)
                yield from map(
                    self._forest_row if isinstance(coupling, Polytree) else self._clause, breaches
                )
        if any(isinstance(coupling, Polytree) for coupling in self._couplings):
            yield from map(self._sparse_within, _growing_components(arcs + arcs.T))

    def _marriages(self, weights: Floats, arcs: np.ndarray) -> Iterator[Row]:
        """In a chordal graph, two parents of one child weigh no more than the arcs between them."""
        if not any(isinstance(coupling, Chordal) for coupling in self._couplings):
            return
        together: dict[tuple[int, ...], float] = defaultdict(float)
        for family in np.flatnonzero(weights > _THRESHOLDS[0]).tolist():
            for pair in itertools.combinations(np.flatnonzero(self._members[family]).tolist(), 2):
                together[(int(self._owner[family]), *pair)] += weights[family]
        for (child, one, other), weight in together.items():
            if weight > arcs[one, other] + arcs[other, one] + _VIOLATED:
                yield self._clause(Chordal.immorality(one, other, child))

    def _clause(self, breach: Breach) -> Row:
        """Some node takes a family that lacks a present arc or holds an absent one."""
        present, absent = breach.as_matrices(self._size)
        lacks = (
            self._count(present[self._children, self._parents]) < present.sum(axis=1)[self._owner]
        )
        holds = self._count(absent[self._children, self._parents]) > 0
        return Row(-(lacks | holds).astype(np.int32), -1)

    def _forest_row(self, breach: Breach) -> Row:
        return self._sparse_within(np.isin(np.arange(self._size), breach.present))

    def _sparse_within(self, nodes: Flags) -> Row:
        """A forest has fewer arcs than nodes, also with the outside children of several of them."""
        inside = self._count(nodes[self._parents])
        return Row(np.maximum(inside - ~nodes[self._owner], 0), int(nodes.sum()) - 1)

    def _count(self, is_counted: Flags) -> Ints:
        return np.bincount(self._families[is_counted], minlength=len(self._owner)).astype(np.int32)


def _growing_components(edges: Floats) -> Iterator[Flags]:
    """The components that form as the edges are added, heaviest first."""
    ones, others = np.nonzero(np.triu(edges) > _THRESHOLDS[0])
    labels = np.arange(len(edges))
    for edge in np.argsort(-edges[ones, others], kind="stable"):
        if labels[ones[edge]] != labels[others[edge]]:
            labels[labels == labels[others[edge]]] = labels[ones[edge]]
            yield labels == labels[ones[edge]]
