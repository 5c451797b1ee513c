"""Several searches with seeds of their own, whose best families are then recombined."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from dagsmith.candidates.table import Families, ScoreTable
from dagsmith.graph.graph import Graph
from dagsmith.knowledge.knowledge import Knowledge
from dagsmith.learning.driver import find_network
from dagsmith.learning.objective import Objective
from dagsmith.learning.result import Result
from dagsmith.runtime.run import Run
from dagsmith.search.order.anneal import Anneal
from dagsmith.search.problem import Algorithm, Incumbent, Parents, Problem, Traits, traits_of

_SHARE_FOR_ISLANDS = 0.9


class Voyage(NamedTuple):
    """All that a worker needs to run any island."""

    objective: Objective
    algorithm: Algorithm
    knowledge: Knowledge
    start: Graph | None
    seed: int
    time_limit: float | None = None


@dataclass(frozen=True)
class Islands:
    """An algorithm with the name and traits of the one that it runs. Island 0 is its usual run."""

    voyage: Voyage
    count: int

    def __getattr__(self, trait: str) -> Any:
        if trait not in ("name", *Traits._fields):
            raise AttributeError(trait)
        algorithm = self.voyage.algorithm
        return getattr(algorithm if trait == "name" else traits_of(algorithm), trait)

    def search(self, problem: Problem, run: Run, best: Incumbent) -> None:
        objective, waves = self.voyage.objective, math.ceil(self.count / run.slots)
        limit = run.time_limit and run.part(_SHARE_FOR_ISLANDS).time_limit
        voyage = self.voyage._replace(time_limit=limit and limit / waves)
        found = []
        for result in _in_order(run.spread(_explore, voyage, range(self.count))):
            found.append(parents := objective.parents_in(result.graph))
            best.offer(objective.total(parents), parents)
            best.count(result.calls)
            best.notes += [
                note for note in result.notes[len(objective.notes(voyage.knowledge)) :]
                if note not in best.notes
            ]  # fmt: skip
            if result.bound is not None and best.most_parents <= (result.max_parents or math.inf):
                best.claim(result.max_parents, result.bound)
                best.is_optimal = result.status == "optimal"
            if best.is_optimal:
                return
        best.details["islands"] = len(found)
        run.check()
        if len(found) > 1:
            pooled = replace(problem, source=_pool(found, objective), start=best.parents)
            Anneal().search(pooled, run, best)


def _explore(voyage: Voyage, number: int, run: Run) -> Result:
    objective, algorithm, knowledge, start, seed, run.time_limit = voyage
    if number:
        seed = int(np.random.default_rng([seed, number]).integers(2**62))
        if algorithm.name == "auto" and objective.rules(knowledge).is_ordering:
            algorithm = Anneal()  # One attempt at a proof is enough.
    return find_network(objective, algorithm, knowledge, run, start=start, seed=seed)


def _in_order(numbered: Iterable[tuple[int, Result]]) -> Iterator[Result]:
    """So that ties never depend on which island finishes first."""
    early, due = {}, 0
    for number, result in numbered:
        early[number] = result
        while due in early:
            yield early.pop(due)
            due += 1
    yield from (early[number] for number in sorted(early))


def _pool(networks: list[Parents], objective: Objective) -> ScoreTable:
    by_node = enumerate(map(dict.fromkeys, zip(*networks, strict=True)))
    families = (
        Families.of([(objective.local(child, each), each) for each in sets])
        for child, sets in by_node
    )
    return ScoreTable(objective.names, tuple(families))
