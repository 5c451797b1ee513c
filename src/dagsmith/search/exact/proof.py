"""A table split into parts, whose results add up to a network and a bound."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from dagsmith.candidates.table import NO_PARENT, Families
from dagsmith.graph.components import strong_components
from dagsmith.knowledge.rules import ParentRules
from dagsmith.runtime.arrays import Floats, Longs
from dagsmith.runtime.bitsets import from_rows
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.run import Run, weakly
from dagsmith.search.exact.choices import choices_of
from dagsmith.search.exact.part import Part, Solver
from dagsmith.search.problem import NO_ACYCLIC_NETWORK, Incumbent, Parents, order_of


def loosest_bound(table: Sequence[Families]) -> float:
    """The score if every node could have its best set."""
    return math.fsum(families.scores.max(initial=-math.inf) for families in table)


def with_earlier(table: Sequence[Families], earlier: Parents) -> Sequence[Families]:
    """The table in which each set also holds the nodes that must come before its own."""
    padded = list(table)
    for node, others in enumerate(earlier):
        scores, parents = table[node]
        own = np.where(np.isin(parents, others), NO_PARENT, parents)
        added = np.broadcast_to(np.array(others, np.int32), (len(scores), len(others)))
        padded[node] = Families(scores, np.hstack([own, added]))
    return padded


def no_network(rules: ParentRules) -> InputError:
    if not rules.couplings:
        return InputError(NO_ACYCLIC_NETWORK)
    statements = [coupling.statement for coupling in rules.couplings]
    listed = "; ".join(statements[:10]) + "; ..." * (len(statements) > 10)
    return InputError(f"no network of the parent sets allowed obeys all of these: {listed}")


class Proof:
    """A cycle lies within one strongly connected component of the graph of possible parents, so
    each is solved alone. Couplings tie the nodes together, and then there is one part, unless they
    only order the nodes: a node's earlier ones can stand in all its sets as parents.
    """

    def __init__(self, table: Sequence[Families], rules: ParentRules, best: Incumbent) -> None:
        self._table, self._best, self._top = table, best, loosest_bound(table)
        if self._top == -math.inf:
            raise InputError("no network that obeys the knowledge has a finite score")
        costs = [families.scores.max() - families.scores for families in table]
        self._rules, couplings = rules, () if rules.is_ordering else rules.couplings
        table = table if couplings else with_earlier(table, rules.earlier)
        self._groups = [np.arange(len(table))] if couplings else _components(table, costs)
        self._rows = np.array([cost.argmin() for cost in costs])
        self.parts = [
            Part(
                choices_of(table, nodes, [costs[node] for node in nodes]),
                weakly(self._publish),
                couplings,
            )
            for nodes in self._groups
        ]
        if couplings:
            self.parts[0].earlier = rules.uncoupled().earlier
        self._absorbed: Parents | None = None
        self._published = math.inf

    @property
    def is_complete(self) -> bool:
        return all(part.is_solved for part in self.parts)

    def steps(self, solver: Solver, run: Run) -> Iterator[float]:
        """Give the parts a step each in turn, and the better networks that others find."""
        self._absorb()
        self._publish()
        running = [(part, solver(part, run)) for part in self.parts]
        while running:
            part, steps = running.pop(0)
            if not part.is_solved and (work := next(steps, None)) is not None:
                running.append((part, steps))
                run.check()
                if not self.is_complete:
                    yield work
                self._absorb()
        if any(part.is_solved and part.columns is None for part in self.parts):
            raise no_network(self._rules)

    def _absorb(self) -> None:
        parents = self._best.parents
        if parents is None or parents is self._absorbed:
            return
        self._absorbed = parents
        position = np.argsort(order_of(parents, self._rules.earlier))
        for nodes, part in zip(self._groups, self.parts, strict=True):
            part.try_order(np.argsort(position[nodes]))
            if part.couplings:
                part.try_parents(from_rows(parents))

    def _publish(self) -> None:
        cost = math.fsum(part.cost for part in self.parts)
        if cost < self._published:
            self._published = cost
            for nodes, part in zip(self._groups, self.parts, strict=True):
                self._rows[nodes] = part.choices.origin[part.columns]
            chosen = list(zip(self._table, self._rows.tolist(), strict=True))
            self._best.offer(
                math.fsum(families.scores[row] for families, row in chosen),
                tuple(families.members(row) for families, row in chosen),
            )
        least = math.fsum(part.cost if part.is_solved else part.bound for part in self.parts)
        if least < math.inf:
            self._best.tighten(self._top - least)


def _components(table: Sequence[Families], costs: list[Floats]) -> list[Longs]:
    """The components of more than one node, smallest first.

    A node can always have its best set with no parent from its own component, so dearer sets
    get an infinite cost. That may split the components further.
    """
    labels = np.zeros(len(table) + 1, np.int64)
    labels[NO_PARENT], count = -1, 0
    while count < len(np.unique(labels)):
        count = len(np.unique(labels))
        possible = []
        for node, (families, cost) in enumerate(zip(table, costs, strict=True)):
            is_inside = labels[families.parents] == labels[node]
            is_free = ~is_inside.any(axis=1)
            if is_free.any():
                row = np.where(is_free, cost, np.inf).argmin()
                cost[(cost >= cost[row]) & (np.arange(len(cost)) != row)] = np.inf
            inside = families.parents[is_inside & (cost < np.inf)[:, None]]
            possible.append(np.flatnonzero(np.bincount(inside)).tolist())
        labels[:-1] = strong_components(possible)
    groups = (np.flatnonzero(labels == label) for label in np.unique(labels))
    return sorted((nodes for nodes in groups if len(nodes) > 1), key=len)
