"""Scored parent sets: what a local-score file holds, and what most searches run on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from dagsmith.runtime.arrays import Floats, Ints

NO_PARENT = -1


class Families(NamedTuple):
    """The parent sets of one node. Each row of `parents` ascends, then is padded with NO_PARENT."""

    scores: Floats
    parents: Ints

    @classmethod
    def of(cls, scored_sets: Iterable[tuple[float, Sequence[int]]]) -> Self:
        listed = list(scored_sets)
        width = max((len(members) for _, members in listed), default=0)
        parents = np.full((len(listed), width), NO_PARENT, np.int32)
        for row, (_, members) in zip(parents, listed, strict=True):
            row[: len(members)] = sorted(members)
        return cls(np.array([score for score, _ in listed], np.float64), parents)

    def score_of(self, parents: Sequence[int]) -> float:
        """Minus infinity for a set that is not listed."""
        rows, width = np.arange(len(self.scores)), self.parents.shape[1]
        if len(parents) > width:
            return -np.inf
        for place, parent in enumerate([*sorted(parents), NO_PARENT][:width]):
            rows = rows[self.parents[rows, place] == parent]
        return float(self.scores[rows].max(initial=-np.inf))

    def members(self, row: int) -> tuple[int, ...]:
        return tuple(parent for parent in self.parents[row].tolist() if parent != NO_PARENT)


@dataclass(frozen=True, eq=False)
class ScoreTable:
    """Every node's parent sets, in any order. A set that is not listed is not allowed.

    `complete` says that no set was left out unless one of its subsets scores at least as well,
    among the sets of at most `max_parents` members (of any size, when that is None).
    """

    names: tuple[str, ...]
    families: tuple[Families, ...]
    complete: bool = False
    max_parents: int | None = None
    score_name: str | None = None

    @property
    def count(self) -> int:
        return sum(len(families.scores) for families in self.families)
