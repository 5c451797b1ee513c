"""Branch and cut on SCIP (Cussens 2011; Bartlett and Cussens 2017)."""

import functools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from dagsmith.candidates.listing import list_sets
from dagsmith.knowledge.rules import ParentRules
from dagsmith.runtime.run import Run
from dagsmith.search.exact.ilp.margin import list_with_margin
from dagsmith.search.exact.ilp.pricing import list_by_pricing
from dagsmith.search.exact.lp.cutting import LOOSE
from dagsmith.search.exact.lp.relaxation import first_basis
from dagsmith.search.exact.lp.tree import solve_root
from dagsmith.search.exact.part import Part
from dagsmith.search.exact.portfolio import Lister, Portfolio
from dagsmith.search.exact.quickest import solve_quickest
from dagsmith.search.problem import EVERY_KIND, Incumbent, Problem
lazy from dagsmith.search.exact.ilp.programme import Programme
lazy from dagsmith.search.exact.ilp.solver import new_model

_WORK_A_VARIABLE = 200_000


@dataclass(frozen=True)
class Ilp:
    """`parameters` are SCIP's, by name. With `pricing`, a parent set becomes a variable only if
    the duals of the relaxation leave it a chance."""

    name: ClassVar[str] = "ilp"
    enforces: ClassVar[frozenset[str]] = EVERY_KIND

    parameters: Mapping[str, bool | float | str] = field(default_factory=dict)
    pricing: bool = True

    def search(self, problem: Problem, run: Run, best: Incumbent) -> None:
        new_model(self.parameters)  # A wrong parameter is refused before any work.
        self.portfolio(problem.rules, best).search(problem, run, best)

    def portfolio(self, rules: ParentRules, best: Incumbent) -> Portfolio:
        best.details["variables"] = 0
        lister: Lister = list_sets
        if not rules.is_hereditary:
            lister = functools.partial(list_with_margin, best, solve_quickest)
        elif self.pricing and not rules.couplings:
            lister = functools.partial(list_by_pricing, best)
        return Portfolio(functools.partial(self.solve, best, math.inf), lister=lister)

    def solve(self, best: Incumbent, most_work: float, part: Part, run: Run) -> Iterator[float]:
        alive, cuts = part.choices.real, first_basis(part.choices).cuts
        if self.pricing and (root := (yield from solve_root(part, run))) is not None:
            root.drop_loose_rows(LOOSE)
            alive, cuts = root.alive, root.basis().cuts
        if not part.is_solved:
            # SCIP gives no turns to the local search, which therefore has one in advance.
            yield _WORK_A_VARIABLE * int(alive.sum())
            best.details["variables"] += int(alive.sum())
            rows = cuts.pick(slice(part.size, None))
            Programme(part, np.flatnonzero(alive), rows, self.parameters, run).solve(most_work)
