"""Restrict, then maximise: tests choose the pairs, and a score chooses the arcs among them."""

from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from dagsmith.knowledge.couplings import Block, Digraph
from dagsmith.knowledge.rules import ParentRules
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.run import Run
from dagsmith.search.greedy.tabu import Tabu
from dagsmith.search.independence.algorithm import ConstraintBased
from dagsmith.search.independence.neighbours import HitonPc, Mmpc
from dagsmith.search.narrowing import search_within
from dagsmith.search.problem import Algorithm, Incumbent, Problem, traits_of
from dagsmith.search.registry import resolve_algorithm


@dataclass(frozen=True)
class Hybrid:
    """Any constraint-based algorithm, and then any score-based one, by name or as settings."""

    name: ClassVar[str] = "hybrid"
    takes_test: ClassVar[bool] = True
    takes_listed: ClassVar[bool] = False

    restrict: ConstraintBased | str = field(default_factory=Mmpc)
    maximise: Algorithm | str = "auto"

    def __post_init__(self) -> None:
        restrict, maximise = self._phases()
        object.__setattr__(self, "restrict", restrict)
        object.__setattr__(self, "maximise", maximise)

    @property
    def enforces(self) -> frozenset[str]:
        return traits_of(self.maximise).enforces

    @property
    def takes_start(self) -> bool:
        return traits_of(self.maximise).takes_start

    def search(self, problem: Problem, run: Run, best: Incumbent) -> None:
        restrict, maximise = self._phases()
        skeleton = restrict.find_skeleton(problem, run, best)
        run.check()
        # Tests may have parted a pair that the knowledge needs.
        for tails, heads in needed_arcs(problem.rules):
            skeleton.joined[np.ix_(list(heads), list(tails))] = True
        search_within(maximise, problem, skeleton.joined, "the skeleton", run, best)

    def _phases(self) -> tuple[ConstraintBased, Algorithm]:
        restrict, maximise = resolve_algorithm(self.restrict), resolve_algorithm(self.maximise)
        if not isinstance(restrict, ConstraintBased):
            raise InputError(f"restrict takes a constraint-based algorithm, not {restrict.name}")
        if traits_of(maximise).takes_test:
            raise InputError(f"maximise takes a score-based algorithm, not {maximise.name}")
        return restrict, maximise


def needed_arcs(rules: ParentRules) -> list[Block]:
    """The arcs that would directly meet what the required ones leave unmet."""
    least = Digraph(rules.required)
    breaches = (breach for coupling in rules.couplings for breach in coupling.breaches(least))
    return [block for breach in breaches for block in breach.shortcuts or breach.absent]


@dataclass(frozen=True)
class Mmhc(Hybrid):
    """Max-min hill climbing, whose climb has a tabu list (Tsamardinos, Brown and Aliferis 2006)."""

    name = "mmhc"

    maximise: Algorithm | str = field(default_factory=Tabu)


@dataclass(frozen=True)
class Rsmax2(Hybrid):
    """As in Scutari, Howell, Balding and Mackay (2014)."""

    name = "rsmax2"

    restrict: ConstraintBased | str = field(default_factory=HitonPc)
    maximise: Algorithm | str = field(default_factory=Tabu)
