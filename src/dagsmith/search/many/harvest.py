"""The networks found so far, as a row of the table for each node."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from dagsmith.candidates.table import NO_PARENT, Families
from dagsmith.runtime.arrays import Floats, Ints, Longs
from dagsmith.search.problem import TIE, Parents


@dataclass(frozen=True)
class Wish:
    """The `best` so many, or those within `margin` of the optimum; DAGs, or else `classes`.

    No more than `most` DAGs are ever kept.
    """

    best: int | None
    margin: float | None
    classes: bool
    most: int


class Harvest:
    """Costs are counted down from `top`, the score if each node had its best set."""

    def __init__(self, table: Sequence[Families], wish: Wish) -> None:
        self.table, self.wish = table, wish
        self.top = math.fsum(families.scores.max() for families in table)
        self.tie = TIE + 1e-13 * abs(self.top)  # Equivalent networks differ by rounding.
        self.cutoff = math.inf  # No dearer network is wanted.
        self.is_capped = False
        self._rows: list[Ints] = [np.zeros((0, len(table)), np.int32)]
        self._costs: list[Floats] = [np.zeros(0)]
        self.count = self._count_when_trimmed = 0

    @property
    def rows(self) -> Ints:
        return self._rows[0]

    @property
    def costs(self) -> Floats:
        return self._costs[0]

    def parents(self, row: Ints) -> Parents:
        return tuple(map(Families.members, self.table, row.tolist(), strict=True))

    def add(self, rows: Ints, costs: Floats) -> None:
        self._rows.append(rows.copy())
        self._costs.append(costs.copy())
        self.count += len(costs)
        if self.count > max(1.5 * self._count_when_trimmed, self.wish.best or self.wish.most):
            self.trim()

    def trim(self, dearest: float = math.inf) -> None:
        """Sort into `rows` and `costs`, and drop what enough better networks have made needless."""
        costs, wish = np.concatenate(self._costs), self.wish
        ranked = np.argsort(costs.round(9), kind="stable")
        ranked = ranked[costs[ranked] <= min(dearest, self.cutoff + 2 * self.tie)]
        self._rows, self._costs = [np.concatenate(self._rows)], [costs[ranked]]
        self._rows[0], kept = self.rows[ranked], len(ranked)
        if wish.classes and wish.best is not None:
            leaders = self.classes()[0]
            if len(leaders) >= wish.best:
                self.cutoff = min(self.cutoff, self.costs[leaders[wish.best - 1]] + self.tie)
                kept = int((self.costs <= self.cutoff).sum())
        elif wish.best is not None and wish.best <= min(kept, wish.most):
            kept = wish.best
            self.cutoff = min(self.cutoff, self.costs[kept - 1] - self.tie)
        if kept > wish.most:
            kept, self.is_capped = wish.most, True
            self.cutoff = min(self.cutoff, self.costs[kept - 1] - self.tie)
        self._rows, self._costs = [self.rows[:kept]], [self.costs[:kept]]
        self.count = self._count_when_trimmed = kept

    def classes(self) -> tuple[Longs, Longs]:
        """The place of each class's best member, ascending, and each DAG's class."""
        keys = np.zeros((len(self.rows), 2), np.int64)
        for node, family_keys in enumerate(self._family_keys):
            keys += family_keys[self.rows[:, node]]
        ranked = np.lexsort(keys.T)
        is_first = np.ones(len(ranked), np.bool_)
        is_first[1:] = (keys[ranked[1:]] != keys[ranked[:-1]]).any(axis=1)
        leader_of = np.empty(len(ranked), np.int64)
        leader_of[ranked] = ranked[is_first][np.cumsum(is_first) - 1]
        return np.unique(leader_of, return_inverse=True)

    @cached_property
    def _family_keys(self) -> list[Longs]:
        """128 bits for each family, whose sum over a DAG identifies its class.

        DAGs are equivalent exactly when the same sets of two or three nodes consist of a node
        and some of its parents (Studený, Hemmecke and Lindner 2010).
        """
        marks = np.random.default_rng(0).integers(2**63, size=(len(self.table), 2))
        found = []
        for child, (_, parents) in enumerate(self.table):
            keys = np.zeros((len(parents), 2), np.int64)
            places = range(parents.shape[1])
            for columns in map(list, (*combinations(places, 1), *combinations(places, 2))):
                rows = np.flatnonzero((parents[:, columns] != NO_PARENT).all(axis=1))
                keys[rows] += _mixed(marks[child] + marks[parents[rows][:, columns]].sum(axis=1))
            found.append(keys)
        return found


def _mixed(words: Longs) -> Longs:
    mixed = words.view(np.uint64)
    for factor in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB, 1):
        mixed = (mixed ^ mixed >> np.uint64(31)) * np.uint64(factor)
    return mixed.view(np.int64)
