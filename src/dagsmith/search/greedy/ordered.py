"""Searches for parents among each node's predecessors in an order."""

import dataclasses
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from dagsmith.criteria.criterion import Criterion
from dagsmith.graph.pairs import Name, as_name
from dagsmith.runtime.arrays import Flags
from dagsmith.runtime.bitsets import from_rows, rows_of
from dagsmith.runtime.errors import InputError, unknown_name
from dagsmith.runtime.packing import pack
from dagsmith.runtime.run import Run
from dagsmith.search.auto import Auto
from dagsmith.search.greedy.gains import NO_FIRST_SET, Gauges, measure_family
from dagsmith.search.greedy.hill_climbing import HillClimbing
from dagsmith.search.narrowing import narrowed, search_within
from dagsmith.search.problem import TIE, Incumbent, Problem, order_of


@dataclass(frozen=True)
class _GivenOrder:
    """Without an `order`, it is that of the starting graph, or else of a hill climb's result."""

    name: ClassVar[str]
    enforces: ClassVar[frozenset[str]] = frozenset(["parent_limits"])

    order: Sequence[Name] | None = None

    def __post_init__(self) -> None:
        if self.order is not None:
            if isinstance(self.order, str):
                raise InputError(f"an order is a list of names, not the text {self.order!r}")
            object.__setattr__(self, "order", tuple(map(as_name, self.order)))

    def _predecessors(self, problem: Problem, run: Run, best: Incumbent) -> Flags:
        if self.order is not None:
            order = _numbered([str(name) for name in self.order], problem)
        elif problem.start is not None:
            order = problem.start_order()
        else:
            climbed = Incumbent()
            HillClimbing().search(problem, run, climbed)
            best.count(climbed.calls)
            best.notes.append("no order was given, so it is that of a hill climb's network")
            order = order_of(climbed.parents or ())
        place = np.argsort(order)
        return place[:, None] > place


@dataclass(frozen=True)
class K2Search(_GivenOrder):
    """Each node takes the predecessor that gains most, while one does (Cooper and Herskovits
    1992)."""

    name = "k2"

    def search(self, problem: Problem, run: Run, best: Incumbent) -> None:
        self.grow(narrowed(problem, self._predecessors(problem, run, best)), run, best)

    @staticmethod
    def grow(problem: Problem, run: Run, best: Incumbent) -> None:
        gauges, parents = Gauges(problem, run, best), from_rows(problem.rules.required)

        def grow(child: int) -> float:
            gains, taken = np.zeros(problem.size), np.zeros(problem.size, np.bool_)
            while True:
                score = measure_family(gauges.get(), child, parents[child], gains)
                gains[taken] = -np.inf
                if run.stopped or not gains.max() > TIE:
                    return score
                taken[gains.argmax()] = True
                parents[child] |= pack(taken)

        score = math.fsum(run.map(grow, range(problem.size)))
        gauges.report()
        if score == -math.inf:
            raise InputError(NO_FIRST_SET)
        best.offer(score, rows_of(parents))


@dataclass(frozen=True)
class BestForOrder(_GivenOrder):
    """Each node takes its best set of predecessors. A note says whether that was proved."""

    name = "order"

    def search(self, problem: Problem, run: Run, best: Incumbent) -> None:
        allowed = self._predecessors(problem, run, best)
        if isinstance(problem.source, Criterion):
            K2Search.grow(narrowed(problem, allowed), run, best)
            problem = dataclasses.replace(problem, start=best.parents)
        search_within(Auto(), problem, allowed, "the order", run, best)


def _numbered(order: Sequence[str], problem: Problem) -> list[int]:
    number = {name: node for node, name in enumerate(problem.names)}
    place: dict[int, int] = {}
    for name in order:
        if name not in number:
            raise unknown_name("variable in the order", name, problem.names)
        if number[name] in place:
            raise InputError(f"the order lists {name!r} twice")
        place[number[name]] = len(place)
    if missing := [name for name in problem.names if number[name] not in place]:
        raise InputError(f"the order lacks {len(missing)} of the variables, such as {missing[0]!r}")
    for child, parents in enumerate(problem.start or problem.rules.required):
        for parent in parents:
            if place[parent] > place[child]:
                arc = f"{problem.names[parent]} -> {problem.names[child]}"
                raise InputError(f"the arc {arc}, required or in the start, is against the order")
    return list(place)
