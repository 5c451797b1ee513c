"""One DAG, with the walks that the greedy searches are written in."""

import math
from typing import NamedTuple

import numpy as np

from dagsmith.candidates.table import ScoreTable
from dagsmith.criteria.scorer import local_score
from dagsmith.graph.pdag import new_pdag
from dagsmith.runtime.arrays import Longs
from dagsmith.runtime.bits import is_raised, widen
from dagsmith.runtime.bitsets import flip, from_rows, list_members, rows_of
from dagsmith.runtime.chance import below, new_stream
from dagsmith.runtime.compile import inlined, kernel
from dagsmith.runtime.run import Run
from dagsmith.search.greedy.gains import Gauge, Gauges
from dagsmith.search.greedy.moves import (
    NO_MOVE,
    Position,
    best_move,
    keep,
    keep_if_better,
    make_move,
    new_position,
    refresh,
    reopen,
    retrace,
    toggle,
)
from dagsmith.search.order.index import build_index
from dagsmith.search.order.walker import Walker
from dagsmith.search.problem import TIE, Incumbent, Parents, Problem

_FIRST_STEPS = 256
_STEPS, _IDLE = range(2)
# A climb may make a move that rounding has made to look like a gain.
_CLIMBING_PATIENCE = 5


class _Walk(NamedTuple):
    """The pairs of the last `len(recent)` moves are barred."""

    floor: float
    patience: int
    recent: Longs
    counts: Longs
    stream: Longs


class Climber:
    """After each walk it stands on the best DAG that the walk met."""

    def __init__(self, problem: Problem, run: Run, best: Incumbent) -> None:
        self.size, self.run, self._best = problem.size, run, best
        self.gauges = Gauges(problem, run, best)
        self.stream = new_stream(np.random.default_rng(problem.seed))
        dag = new_pdag(from_rows(first_parents(problem, self.gauges, run)))
        gains = np.zeros((self.size, self.size))
        earlier = from_rows(problem.rules.earlier or [()] * self.size)
        local = self.gauges.measure_all(dag.parents, gains)
        self.position = new_position(dag, earlier, local, gains)
        self.go_to(dag.parents)

    @property
    def score(self) -> float:
        return math.fsum(self.position.kept_local.tolist())

    def go_to(self, parents: Longs) -> None:
        _go_to(self.position, self.gauges.get(), parents)

    def climb(self) -> None:
        """Make the best move while one gains."""
        self._walk(TIE, _CLIMBING_PATIENCE, 0)

    def wander(self, tenure: int, patience: int) -> None:
        """Make the best move that touches no recent pair, until so many bring no better DAG."""
        self._walk(-math.inf, patience, tenure)

    def offer(self) -> None:
        self.gauges.report()
        if self._best.beaten_by(self.score):
            self._best.offer(self.score, rows_of(self.position.kept))
        self.run.check()

    def _walk(self, floor: float, patience: int, tenure: int) -> None:
        recent, counts = np.zeros((tenure, 2), np.int64), np.zeros(2, np.int64)
        walk, steps = _Walk(floor, patience, recent, counts, self.stream), _FIRST_STEPS
        while _advance(self.position, self.gauges.get(), walk, steps, self.run.stop_flag):
            self.offer()
            steps *= 2
        self.offer()
        self.position.barred.fill(0)
        self.go_to(self.position.kept)


def first_parents(problem: Problem, gauges: Gauges, run: Run) -> Parents:
    """The starting graph or the required arcs. A table that lacks those sets has others to give."""
    parents, table = problem.start or problem.rules.required, problem.source
    if not isinstance(table, ScoreTable) or all(
        local_score(gauges.criterion, *family) > -math.inf for family in enumerate(parents)
    ):
        return parents
    index = build_index(table.families, run, problem.rules.earlier)
    order = np.array(problem.start_order(), np.int32)
    return index.parents_of(Walker(index, 0, run.stop_flag).rank(order).chosen)


@kernel
def _advance(position: Position, gauge: Gauge, walk: _Walk, steps: int, stop_flag: Longs) -> bool:
    """Returns whether the walk has further to go."""
    counts, tenure = walk.counts, len(walk.recent)
    for _ in range(steps):
        if counts[_IDLE] >= walk.patience or is_raised(stop_flag):
            return False
        # Equivalent DAGs tie, and a fixed choice among them would circle within the class.
        first = below(walk.stream, len(position.local)) if tenure else 0
        kind, child, other = best_move(position, walk.floor, first)
        if kind == NO_MOVE:
            return False
        make_move(position, gauge, kind, child, other)
        if tenure:
            pair = walk.recent[counts[_STEPS] % tenure]
            if counts[_STEPS] >= tenure:
                _toggle_bar(position, pair[0], pair[1])
            pair[0], pair[1] = child, other
            _toggle_bar(position, child, other)
        counts[_STEPS] += 1
        counts[_IDLE] = 0 if keep_if_better(position) else counts[_IDLE] + 1
    return True


@inlined
def _toggle_bar(position: Position, one: int, other: int) -> None:
    for node, partner in ((one, other), (other, one)):
        flip(position.barred[node], partner)
        reopen(position, node)


@kernel
def _go_to(position: Position, gauge: Gauge, parents: Longs) -> None:
    dag, differences = position.dag, position.dag.spare
    for child in range(len(parents)):
        for place in range(len(differences)):
            differences[place] = dag.parents[child, place] ^ parents[child, place]
        changed = list_members(differences, dag.listed[1])
        for parent in changed:
            toggle(position, widen(parent), child)
        if len(changed):
            refresh(position, gauge, child)
        reopen(position, child)
    retrace(position)
    keep(position)
