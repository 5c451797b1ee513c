"""Running an algorithm on some of the arcs only."""

import dataclasses

from dagsmith.candidates.restrict import restrict
from dagsmith.candidates.table import ScoreTable
from dagsmith.runtime.arrays import Flags
from dagsmith.runtime.run import Run
from dagsmith.search.problem import Algorithm, Incumbent, Parents, Problem


class _Relay(Incumbent):
    """Passes on networks, but no bound: that would be taken to hold for all arcs."""

    def __init__(self, best: Incumbent, problem: Problem) -> None:
        super().__init__(problem.rules.couplings)
        self._outer, self.details = best, best.details
        if best.parents is not None:
            self.offer(best.score, best.parents)

    def offer(self, score: float, parents: Parents) -> None:
        super().offer(score, parents)
        self._outer.offer(score, parents)

    def count(self, calls: int) -> None:
        self._outer.count(calls)


def narrowed(problem: Problem, allowed: Flags) -> Problem:
    """The problem with only the `allowed[child, parent]` arcs, and those that it starts from."""
    within = allowed.copy()
    for child, parents in enumerate(problem.start or problem.rules.required):
        within[child, list(parents)] = True
    rules, source = problem.rules.narrowed(within), problem.source
    if isinstance(source, ScoreTable):
        source = restrict(source, rules)
    return dataclasses.replace(problem, source=source, rules=rules)


def search_within(
    algorithm: Algorithm, problem: Problem, allowed: Flags, what: str, run: Run, best: Incumbent
) -> None:
    """A proof about these arcs is reported in a note, since `optimal` speaks of all networks."""
    relay = _Relay(best, problem)
    try:
        algorithm.search(narrowed(problem, allowed), run, relay)
    finally:
        best.notes += relay.notes
    if relay.is_optimal:
        limit = "" if relay.max_parents is None else f", with at most {relay.max_parents} parents"
        best.notes.append(f"proved the best network that fits {what}{limit}")
