"""Knowledge as the algorithms see it: by node number."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from dagsmith.knowledge.couplings import Coupling
from dagsmith.runtime.arrays import Flags

ByNode = tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class ParentRules:
    """What each node's own parents must obey, and the `couplings` between nodes.

    Required arcs form no cycle. Further arcs lie in `within[child, parent]`, if that is given.
    A search over orders should put each node after its `earlier` ones, which helps to meet the
    couplings. If `is_ordering`, that is all that they ask, no more and no less.
    """

    required: ByNode
    forbidden: ByNode
    max_parents: int | None = None
    limits: tuple[int, ...] = ()  # On the parents of each node, if any node has its own.
    couplings: tuple[Coupling, ...] = ()
    earlier: ByNode = ()
    is_ordering: bool = True
    within: Flags | None = field(default=None, compare=False)

    @property
    def size(self) -> int:
        return len(self.required)

    @property
    def parent_limit(self) -> int:
        return self.size - 1 if self.max_parents is None else min(self.max_parents, self.size - 1)

    @property
    def is_hereditary(self) -> bool:
        return all(coupling.is_hereditary for coupling in self.couplings)

    def coupling_kinds(self) -> set[str]:
        return {coupling.kind for coupling in self.couplings}

    def limit_of(self, child: int) -> int:
        return min(self.parent_limit, self.limits[child]) if self.limits else self.parent_limit

    def optional_parents(self, child: int) -> Flags:
        """Which nodes a search is free to add to, or leave out of, the child's parents."""
        free = np.ones(self.size, np.bool_) if self.within is None else self.within[child].copy()
        free[[child, *self.required[child], *self.forbidden[child]]] = False
        return free

    def optional_arcs(self) -> Flags:
        """By child and parent."""
        return np.array([self.optional_parents(child) for child in range(self.size)])

    def allowed_arcs(self) -> Flags:
        """By child and parent. The reverse of a required arc is not allowed."""
        allowed = self.optional_arcs()
        for child, parents in enumerate(self.required):
            for parent in parents:
                allowed[child, parent], allowed[parent, child] = True, False
        return allowed

    def narrowed(self, allowed: Flags) -> Self:
        return replace(self, within=allowed if self.within is None else allowed & self.within)

    def uncoupled(self) -> Self:
        """With no more of the couplings than the order that they imply."""
        if self.is_ordering:
            return self
        # Tiers bar paths, and so need not hold in the same order as the pairs do.
        is_implied = not {"before", "tiers"} <= self.coupling_kinds()
        return replace(self, couplings=(), earlier=self.earlier * is_implied, is_ordering=True)
