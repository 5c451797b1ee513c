"""The columns that are worth a node's passes, where a pass over all of them takes too long."""

from typing import NamedTuple

import numpy as np

from dagsmith.candidates.table import Families
from dagsmith.criteria.criterion import Criterion, Scorer
from dagsmith.criteria.scorer import extension_pass, focus_on
from dagsmith.runtime.arrays import Flags, Floats, Ints
from dagsmith.runtime.run import PerThread


class _Survey(NamedTuple):
    """The columns that add most to some parents, and the score with each."""

    parents: tuple[int, ...]
    columns: Ints
    scores: Floats


class Shortlists:
    def __init__(self, criterion: Criterion, length: int) -> None:
        self._criterion, self._length = criterion, length
        self._scorers = PerThread(self._new_scorer)
        # Surveys take most of the time on the widest tables, and a node's best set seldom changes.
        self._surveys: dict[int, _Survey] = {}

    def choose(
        self, child: int, families: Families, free: Flags, earlier: Flags
    ) -> tuple[Ints, int]:
        """The node's commonest parents so far, and the `free` columns that would add most to its
        best set among the `earlier` nodes. Also how many families that took to score."""
        fits = np.append(earlier | ~free, True)[families.parents].all(axis=1)
        best = families.members(int(np.argmax(np.where(fits, families.scores, -np.inf))))
        merit, survey, calls = np.full(len(free), -np.inf), self._surveys.get(child), 0
        if survey is not None and survey.parents == best:
            merit[survey.columns] = survey.scores
        else:
            extension_pass(self._scorers.get(), child, np.array(best, np.int32), merit)
            merit[list(best)] = np.inf
            columns, calls = self._highest(merit, free), len(free)
            self._surveys[child] = _Survey(best, columns, merit[columns])
        holders = np.bincount(families.parents.ravel() + 1, minlength=1)[1:]
        known = np.flatnonzero(holders)
        merit[known[np.argsort(-holders[known], kind="stable")[: self._length // 2]]] = np.inf
        return self._highest(merit, free), calls

    def _highest(self, merit: Floats, free: Flags) -> Ints:
        merit = np.where(free, merit, -np.inf)
        # Ties at the bar go to the first columns; a partition's own choice varies by processor.
        bar = np.partition(merit, -self._length)[-self._length]
        ranked = np.append(np.flatnonzero(merit > bar), np.flatnonzero((merit == bar) & free))
        return np.sort(ranked[: self._length]).astype(np.int32)

    def _new_scorer(self) -> Scorer:
        scorer = self._criterion.new_scorer()
        focus_on(scorer, np.arange(self._criterion.size, dtype=np.int32))
        return scorer
