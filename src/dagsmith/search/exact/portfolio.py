"""The frame that every exact algorithm shares: a table, an incumbent, and a proof."""

import dataclasses
import math
from collections.abc import Callable, Generator, Iterator

from dagsmith.candidates.listing import Listing, list_sets
from dagsmith.candidates.table import ScoreTable
from dagsmith.criteria.criterion import Criterion
from dagsmith.knowledge.rules import ParentRules
from dagsmith.runtime.packing import words_for
from dagsmith.runtime.run import Run
from dagsmith.runtime.steps import SECOND, outcome
from dagsmith.search.exact.part import Solver
from dagsmith.search.exact.proof import Proof, loosest_bound
from dagsmith.search.exact.turns import LocalSearch
from dagsmith.search.order.space import list_at_a_glance
from dagsmith.search.problem import Incumbent, Problem

Lister = Callable[[Criterion, ParentRules, float, Run], Generator[float, None, Listing | None]]

# For proving more than was asked: a higher limit on parents.
_SPARE_SHARE, _MOST_SPARE = 0.04, 1.5 * SECOND
_NOTHING = 0.001 * SECOND
_LEAST_SHARE, _MOST_SHARE = 0.1, 10.0
_EASY = 2e7  # Nodes times sets. Proofs beyond this are rare, and get a falling share of the work.


@dataclasses.dataclass(frozen=True)
class Portfolio:
    """Without a time limit, listing the sets and solving may take `listing` and `solving` work.

    If `solving` is finite, the proof is only an attempt: the local search carries on without it.
    """

    solver: Solver
    listing: float = 600 * SECOND
    solving: float = math.inf
    lister: Lister = list_sets
    unaided: int = 0  # So many nodes are solved sooner than local search could help.

    def search(self, problem: Problem, run: Run, best: Incumbent) -> None:
        found = self._at_a_glance(problem, run, best)
        if found is not None and problem.rules.is_ordering:  # Mending may need further sets.
            problem = dataclasses.replace(problem, source=ScoreTable((), found.table))
        local = LocalSearch(problem, run, best)
        while found := found or self._list_sets(problem, local, run, best):
            if found.max_parents is not None and best.most_parents > found.max_parents:
                found = None
                continue
            if self._prove(problem, found, local, run, best):
                best.is_optimal = True
                return
            if best.bound is not None:
                break
            found = None  # The local search has outgrown the table's limit on parents.
        if self.solving == math.inf and found:
            local.settle()
            if run.was_short_of_memory:
                run.stop("memory_limit")
            return
        if self.solving == math.inf:
            best.notes.append(
                "no proof, because listing every parent set would take too long; "
                "lower the limit on parents, or set a longer time limit"
            )
        local.finish()

    def _at_a_glance(self, problem: Problem, run: Run, best: Incumbent) -> Listing | None:
        if isinstance(problem.source, ScoreTable):
            return Listing(problem.source.families)
        if self.lister is not list_sets:
            return None
        found = list_at_a_glance(problem.source, problem.rules, run)
        best.count(found.calls if found else 0)
        return found

    def _list_sets(
        self, problem: Problem, local: LocalSearch, run: Run, best: Incumbent
    ) -> Listing | None:
        """The table for the user's limit on parents. With none, that for the best network's own,
        or for a higher one while that is cheap."""
        criterion, rules = problem.source, problem.rules
        assert isinstance(criterion, Criterion)
        budget = self.listing if run.time_limit is None else 0.7 * SECOND * run.time_limit
        local.settle()
        limit, found, last_work = rules.max_parents, None, math.inf
        if limit is None:
            limit = max(best.most_parents, 1 if rules.is_ordering else 3)
        while True:
            steps = self.lister(
                criterion, dataclasses.replace(rules, max_parents=limit), budget, run
            )
            larger, work = outcome(steps, lambda each: local.alternate(each, _MOST_SHARE))
            if larger is None:
                return found
            best.count(larger.calls)
            budget = min(_SPARE_SHARE * budget, _MOST_SPARE) if found is None else budget - work
            found, is_dear = larger, work * max(work / last_work, 2) > budget
            if rules.max_parents is not None or found.max_parents != limit or is_dear:
                return found
            limit, last_work = limit + 1, work + _NOTHING

    def _prove(
        self, problem: Problem, found: Listing, local: LocalSearch, run: Run, best: Incumbent
    ) -> bool:
        best.claim(found.max_parents, min(loosest_bound(found.table), found.bound))
        best.relaxed_bound = found.bound
        if best.parents is not None and not best.beaten_by(found.bound):
            return True
        size, sets = problem.size, sum(len(families.scores) for families in found.table)
        share, budget = _MOST_SHARE, self.solving
        if self.solving < math.inf:
            share = min(max(_EASY / (size * sets), _LEAST_SHARE), share)
            budget = self.solving * min(share, 1) if run.time_limit is None else math.inf
        is_proved = False

        def attempt() -> Iterator[float]:
            nonlocal is_proved
            if best.bound is None or not run.has_room(sets * (100 + 40.0 * words_for(size))):
                return
            proof = Proof(found.table, problem.rules, best)
            for work in proof.steps(self.solver, run):
                yield work
                if best.bound is None:
                    return
            is_proved = proof.is_complete

        setting_up = sets * (100 + 10 * words_for(size))
        steps = attempt()
        for _ in (
            steps if size <= self.unaided else local.alternate(steps, share, budget, setting_up)
        ):
            run.check()
        return is_proved
