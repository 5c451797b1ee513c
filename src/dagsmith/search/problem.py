"""What an algorithm is given, and where it leaves what it finds."""

import math
import threading
from dataclasses import dataclass
from graphlib import TopologicalSorter
from typing import ClassVar, NamedTuple, Protocol

from dagsmith.candidates.table import ScoreTable
from dagsmith.criteria.criterion import Criterion
from dagsmith.knowledge.rules import ParentRules
from dagsmith.runtime.clock import Clock
from dagsmith.runtime.run import Run

Parents = tuple[tuple[int, ...], ...]

# Scores this close are a tie: equivalent graphs differ by rounding alone.
TIE = 1e-7


@dataclass(frozen=True)
class Problem:
    """Numbered nodes, a way to score their families, and the rules that the answer must obey.

    `start` is acyclic and obeys the rules; so does every set of a `source` that is a table.
    """

    source: Criterion | ScoreTable
    rules: ParentRules
    start: Parents | None = None
    seed: int = 0

    @property
    def size(self) -> int:
        return self.rules.size

    def start_order(self) -> list[int]:
        """An order that fits the starting graph, or else the required arcs."""
        return list(
            TopologicalSorter(dict(enumerate(self.start or self.rules.required))).static_order()
        )


class Improvement(NamedTuple):
    seconds: float
    score: float
    bound: float | None


class Incumbent:
    """The best network so far, with the history of improvements. Safe to share across threads."""

    def __init__(self) -> None:
        self.parents: Parents | None = None
        self.score = -math.inf
        self.bound: float | None = None
        self.calls = 0
        self.trace: list[Improvement] = []
        self.clock = Clock()
        self._lock = threading.Lock()

    def beaten_by(self, score: float) -> bool:
        return score > self.score + TIE

    def offer(self, score: float, parents: Parents) -> None:
        """Keep the network if it is the best yet. Among ties the first stays, so offer in an
        order that does not depend on the threads."""
        with self._lock:
            if self.beaten_by(score):
                self.score, self.parents = score, parents
                self.trace.append(Improvement(self.clock.seconds, score, self.bound))

    def count(self, calls: int) -> None:
        """Record evaluations of the criterion: one for each family scored."""
        with self._lock:
            self.calls += calls


class Algorithm(Protocol):
    """Frozen settings that know how to search."""

    name: ClassVar[str]

    def search(self, problem: Problem, run: Run, best: Incumbent) -> None:
        """Offer networks to `best`: until stopped if the run has a time limit, else for a fixed
        amount of work that suits the problem."""
