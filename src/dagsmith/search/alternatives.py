"""The parent sets that a node might take in place of its present one."""

import numpy as np

from dagsmith.candidates.table import NO_PARENT, Families, ScoreTable
from dagsmith.criteria.criterion import Criterion
from dagsmith.criteria.scorer import extension_pass, focus_on, local_score
from dagsmith.runtime.run import PerThread
from dagsmith.search.problem import Incumbent, Problem

_MOST_KEPT_SETS = 5_000_000


class Alternatives:
    """From a table, all that it lists. From data, the set itself and those one change away: with
    a parent fewer or more, or with one exchanged if the node is at its limit."""

    def __init__(self, problem: Problem, best: Incumbent) -> None:
        self._source, self._rules, self._best = problem.source, problem.rules, best
        self._known: dict[tuple[int, tuple[int, ...]], Families] = {}
        self._scores: dict[tuple[int, tuple[int, ...]], float] = {}
        self._scorers = PerThread(self._new_scorer)

    def of(self, child: int, parents: tuple[int, ...]) -> Families:
        """Best first. Members are in no particular order."""
        key = (child, () if isinstance(self._source, ScoreTable) else parents)
        if key not in self._known:
            if len(self._known) * self._rules.size > _MOST_KEPT_SETS:
                self._known.clear()
            scores, sets = self._unsorted(child, parents)
            ranked = np.argsort(-scores, kind="stable")[: np.isfinite(scores).sum()]
            self._known[key] = Families(scores[ranked], sets[ranked])
        return self._known[key]

    def score(self, child: int, parents: tuple[int, ...]) -> float:
        if (child, parents) not in self._scores:
            scores, sets = self.of(child, parents)
            is_same = ((sets != NO_PARENT).sum(axis=1) == len(parents)) & (
                np.isin(sets, parents).sum(axis=1) == len(parents)
            )
            self._scores[child, parents] = float(scores[is_same].max(initial=-np.inf))
        return self._scores[child, parents]

    def _unsorted(self, child: int, parents: tuple[int, ...]) -> Families:
        if isinstance(source := self._source, ScoreTable):
            return source.families[child]
        free = self._rules.optional_parents(child)
        fewer = [tuple(p for p in parents if p != gone) for gone in parents if free[gone]]
        free[list(parents)] = False
        others, size = np.flatnonzero(free), len(parents)
        has_room = size < min(self._rules.limit_of(child), source.parent_limit)
        scores = [np.array([local_score(source, child, each) for each in (parents, *fewer)])]
        rows = [[*each, *[NO_PARENT] * (size + 1 - len(each))] for each in (parents, *fewer)]
        sets, extended = [np.array(rows, np.int32)], np.empty(len(free))
        for row in [0] if has_room else range(1, len(rows)):
            base = sets[0][row][sets[0][row] != NO_PARENT]
            extension_pass(self._scorers.get(), child, base, extended)
            scores.append(extended[others])
            sets.append(np.tile(sets[0][row], (len(others), 1)))
            sets[-1][:, len(base)] = others
        source.check()
        self._best.count(sum(map(len, scores)))
        return Families(np.concatenate(scores), np.concatenate(sets))

    def _new_scorer(self) -> object:
        assert isinstance(self._source, Criterion)
        scorer = self._source.new_scorer()
        focus_on(scorer, np.arange(self._rules.size, dtype=np.int32))
        return scorer
