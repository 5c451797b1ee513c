"""Tabu search over DAGs (Glover 1989; Bouckaert 1995)."""

from dataclasses import dataclass
from typing import ClassVar

from dagsmith.runtime.errors import check_count
from dagsmith.runtime.run import Run
from dagsmith.search.greedy.climber import Climber
from dagsmith.search.problem import ORDERINGS, Incumbent, Problem


@dataclass(frozen=True)
class Tabu:
    """Climbs, and then makes the best move even if it loses, but leaves alone the pairs of the
    last `tenure` moves. It ends after `patience` moves without a better DAG."""

    name: ClassVar[str] = "tabu"
    enforces: ClassVar[frozenset[str]] = ORDERINGS

    tenure: int = 20
    patience: int = 100

    def __post_init__(self) -> None:
        check_count("tenure", self.tenure, least=1)
        check_count("patience", self.patience, least=1)

    def search(self, problem: Problem, run: Run, best: Incumbent) -> None:
        climber = Climber(problem, run, best)
        climber.climb()
        # In a small network, a long tenure would bar every pair.
        climber.wander(min(int(self.tenure), max(problem.size // 2, 1)), int(self.patience))
        climber.climb()  # A move that improves the best DAG may have been barred at the time.
