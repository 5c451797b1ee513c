"""Listed local scores as a criterion. A set that is not listed scores minus infinity."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dagsmith.criteria.criterion import Criterion
from dagsmith.runtime.arrays import Flags, Floats, Ints, Longs
from dagsmith.runtime.compile import inlined, routine


class ListedScorer(NamedTuple):
    """Child c has the sets from `first[c]`, and set s has the members from `start[s]`."""

    first: Longs
    start: Longs
    members: Ints
    scores: Floats
    loaded: Longs  # The child, and its number of parents.
    is_parent: Flags


class ListedCriterion(Criterion):
    def __init__(self, table: Sequence[tuple[Floats, Ints]]) -> None:
        """Each node has its scores, and its sets as rows that are padded with negative numbers."""
        super().__init__(len(table))
        sizes = np.concatenate([[0], *((parents >= 0).sum(axis=1) for _, parents in table)])
        self._arrays = (
            np.cumsum([0, *(len(scores) for scores, _ in table)]),
            np.cumsum(sizes),
            np.concatenate([parents[parents >= 0] for _, parents in table]),
            np.concatenate([scores for scores, _ in table]),
        )

    def new_scorer(self) -> ListedScorer:
        return ListedScorer(*self._arrays, np.zeros(2, np.int64), np.zeros(self.size, np.bool_))

    @property
    def family_cost(self) -> float:
        return 5.0


@routine
def focus(scorer: ListedScorer, columns: Ints) -> None:
    """A pass reads all the child's sets anyway."""


@routine
def load_family(scorer: ListedScorer, child: int, parents: Ints) -> float:
    scorer.loaded[0], scorer.loaded[1] = child, len(parents)
    for node in range(len(scorer.is_parent)):
        scorer.is_parent[node] = False
    for parent in parents:
        scorer.is_parent[parent] = True
    best = -np.inf
    for row in range(scorer.first[child], scorer.first[child + 1]):
        if _size(scorer, row) == len(parents) and _strangers(scorer, row)[0] == 0:
            best = max(best, scorer.scores[row])
    return best


@routine
def score_extensions(scorer: ListedScorer, first: int, out: Floats) -> None:
    child, size = scorer.loaded[0], scorer.loaded[1] + 1
    for column in range(first, len(out)):
        out[column] = -np.inf
    for row in range(scorer.first[child], scorer.first[child + 1]):
        if _size(scorer, row) == size:
            count, column = _strangers(scorer, row)
            if count == 1 and column >= first:
                out[column] = max(out[column], scorer.scores[row])


@routine
def superset_ceiling(scorer: ListedScorer) -> float:
    return np.inf


@routine
def is_futile(scorer: ListedScorer, column: int, margin: float) -> bool:
    return False


@inlined
def _size(scorer: ListedScorer, row: int) -> int:
    return scorer.start[row + 1] - scorer.start[row]


@inlined
def _strangers(scorer: ListedScorer, row: int) -> tuple[int, int]:
    """How many members of a set are not loaded parents, and the last of those."""
    count, last = 0, 0
    for member in scorer.members[scorer.start[row] : scorer.start[row + 1]]:
        if not scorer.is_parent[member]:
            count, last = count + 1, member
    return count, last
