"""Knowledge as the algorithms see it: by node number."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from dagsmith.knowledge.linear import is_between
from dagsmith.runtime.arrays import Flags


@dataclass(frozen=True)
class LinearRule:
    """The weights of the (parent, child) arcs that are present add up to within the limits."""

    weights: tuple[tuple[tuple[int, int], float], ...]
    at_least: float
    at_most: float

    def holds(self, parents: Sequence[Collection[int]]) -> bool:
        present = (weight for (parent, child), weight in self.weights if parent in parents[child])
        return is_between(math.fsum(present), self.at_least, self.at_most)

    def guards(self, child: int) -> list[int]:
        """The parents whose loss could break the rule."""
        return [
            parent
            for (parent, target), weight in self.weights
            if target == child and math.isfinite(self.at_least if weight > 0 else self.at_most)
        ]


@dataclass(frozen=True)
class ParentRules:
    """For each node, the parents that it must and must not have. Required arcs form no cycle.

    A search may narrow the arcs further, to those in `within[child, parent]`.
    """

    required: tuple[tuple[int, ...], ...]
    forbidden: tuple[tuple[int, ...], ...]
    max_parents: int | None = None
    linear: tuple[LinearRule, ...] = ()
    within: Flags | None = field(default=None, compare=False)

    @property
    def size(self) -> int:
        return len(self.required)

    @property
    def parent_limit(self) -> int:
        return self.size - 1 if self.max_parents is None else min(self.max_parents, self.size - 1)

    def optional_parents(self, child: int) -> Flags:
        """Which nodes a search is free to add to, or leave out of, the child's parents."""
        free = np.ones(self.size, np.bool_) if self.within is None else self.within[child].copy()
        free[[child, *self.required[child], *self.forbidden[child]]] = False
        return free

    def allowed_arcs(self) -> Flags:
        """By child and parent. The reverse of a required arc is not allowed."""
        allowed = np.array([self.optional_parents(child) for child in range(self.size)])
        for child, parents in enumerate(self.required):
            for parent in parents:
                allowed[child, parent], allowed[parent, child] = True, False
        return allowed
