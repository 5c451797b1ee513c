"""The default algorithm."""

from dataclasses import dataclass
from typing import ClassVar

from dagsmith.runtime.run import Run
from dagsmith.search.order.anneal import Anneal
from dagsmith.search.problem import Incumbent, Problem


@dataclass(frozen=True)
class Auto:
    """The best method known for the problem."""

    name: ClassVar[str] = "auto"

    def search(self, problem: Problem, run: Run, best: Incumbent) -> None:
        Anneal().search(problem, run, best)
