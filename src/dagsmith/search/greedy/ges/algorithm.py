"""Greedy equivalence search (Chickering 2002), with the turning phase."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from dagsmith.criteria.scorer import local_score
from dagsmith.graph.extension import extend
from dagsmith.graph.meek import complete
from dagsmith.graph.pdag import Pdag, new_pdag
from dagsmith.runtime.bitsets import from_rows, rows_of
from dagsmith.runtime.packing import pack, unpack
from dagsmith.runtime.run import Run
from dagsmith.search.greedy.gains import Gauges
from dagsmith.search.greedy.ges.operators import (
    DELETE,
    INSERT,
    TURN,
    Operator,
    best_operator,
    change_arc,
    new_scratch,
    take_stance,
)
from dagsmith.search.greedy.ges.stances import END, StanceBook
from dagsmith.search.problem import TIE, Incumbent, Problem


@dataclass(frozen=True)
class Ges:
    """The phases repeat until none gains. Without `turning`, they are Chickering's two."""

    name: ClassVar[str] = "ges"
    takes_listed: ClassVar[bool] = False

    turning: bool = True

    def search(self, problem: Problem, run: Run, best: Incumbent) -> None:
        walk = _ClassWalk(problem, run, best)
        phases = (INSERT, DELETE, TURN) if self.turning else (INSERT, DELETE)
        try:
            while sum([walk.phase(kind) for kind in phases]):
                pass
        finally:
            walk.offer()


class _ClassWalk:
    """A class, as far as the knowledge lets it be directed, and one member with its scores."""

    def __init__(self, problem: Problem, run: Run, best: Incumbent) -> None:
        self._run, self._best, self._size = run, best, problem.size
        self._gauges = Gauges(problem, run, best)
        parents, allowed = problem.start or problem.rules.required, problem.rules.allowed_arcs()
        self._settled, self._member = pack(~allowed.T), from_rows(parents)
        self._local = [local_score(self._gauges.criterion, *each) for each in enumerate(parents)]
        self._pdag, self._trial = new_pdag(self._member), new_pdag(self._member)
        self._scratch = new_scratch(self._pdag)
        self._book = StanceBook(self._gauges, self._member, run)
        complete(self._pdag, self._settled, True)
        for node in np.flatnonzero(self._pdag.undirected.any(axis=1)).tolist():
            self._book.update(self._pdag, node)

    def phase(self, kind: int) -> int:
        """Apply the best operator of a kind while one gains, and return how many there were."""
        steps, failed = 0, np.zeros((0, 2), np.int64)
        while True:
            self._run.check()
            found = best_operator(self._pdag, self._book.stances, self._scratch, kind, failed)
            if (operator := Operator(*found)).node == END:
                self.offer()
                return steps
            if self._apply(operator):
                steps, failed = steps + 1, failed[:0]
                if steps >= 64 and steps.bit_count() == 1:
                    self.offer()
            else:
                failed = np.append(failed, [[operator.row, operator.other]], axis=0)

    def offer(self) -> None:
        self._gauges.report()
        if self._best.beaten_by(score := math.fsum(self._local)):
            self._best.offer(score, rows_of(self._member))

    def _apply(self, operator: Operator) -> bool:
        """Change the arc in a member that has the operator's stances.

        That fails where the knowledge leaves no such member, or if the true score does not rise:
        under a score that is not equivalent, or by rounding.
        """
        trial, families = self._trial, self._book.stances.family
        for ours, theirs in zip(trial[:4], self._pdag[:4], strict=True):
            ours[:] = theirs
        take_stance(trial, operator.node, families[operator.row])
        if operator.other_row != END:
            take_stance(trial, operator.other, families[operator.other_row])
        if extend(trial, np.arange(self._size)):
            return False
        if not change_arc(trial, self._scratch, operator.node, operator.other):
            return False
        changed = {
            node: local_score(self._gauges.criterion, node, self._listed(trial.parents[node]))
            for node in _differing(trial.parents, self._member)
        }
        if not math.fsum(score - self._local[node] for node, score in changed.items()) > TIE:
            return False
        for node, score in changed.items():
            self._local[node], self._member[node] = score, trial.parents[node]
        complete(trial, self._settled, True)
        self._trial, self._pdag = self._pdag, trial
        for node in _affected(self._trial, trial, operator):
            self._book.update(trial, node)
        return True

    def _listed(self, words: np.ndarray) -> list[int]:
        return np.flatnonzero(unpack(words, self._size)).tolist()


def _differing(one: np.ndarray, other: np.ndarray) -> set[int]:
    return set((np.flatnonzero(one != other) // one.shape[1]).tolist())


def _affected(old: Pdag, new: Pdag, operator: Operator) -> list[int]:
    """The nodes whose parents, undirected neighbours or cliques among those may have changed."""
    between = new.undirected[operator.node] & new.undirected[operator.other]
    return sorted(
        _differing(old.parents, new.parents)
        | _differing(old.undirected, new.undirected)
        | set(np.flatnonzero(unpack(between, len(new.awake))).tolist())
    )
