"""Knowledge as the algorithms see it: by node number."""

from dataclasses import dataclass

import numpy as np

from dagsmith.runtime.arrays import Flags


@dataclass(frozen=True)
class ParentRules:
    """For each node, the parents that it must and must not have. Required arcs form no cycle."""

    required: tuple[tuple[int, ...], ...]
    forbidden: tuple[tuple[int, ...], ...]
    max_parents: int | None = None

    @property
    def size(self) -> int:
        return len(self.required)

    @property
    def parent_limit(self) -> int:
        return self.size - 1 if self.max_parents is None else min(self.max_parents, self.size - 1)

    def optional_parents(self, child: int) -> Flags:
        """Which nodes a search is free to add to, or leave out of, the child's parents."""
        free = np.ones(self.size, np.bool_)
        free[[child, *self.required[child], *self.forbidden[child]]] = False
        return free
