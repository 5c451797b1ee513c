"""Hill climbing over DAGs: adding, removing or reversing the arc that gains most."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from dagsmith.runtime.arrays import Longs
from dagsmith.runtime.bits import widen
from dagsmith.runtime.bitsets import list_members
from dagsmith.runtime.chance import below
from dagsmith.runtime.compile import kernel
from dagsmith.runtime.errors import check_count
from dagsmith.runtime.run import Run
from dagsmith.search.greedy.climber import Climber
from dagsmith.search.greedy.gains import Gauge
from dagsmith.search.greedy.moves import TOGGLE, Position, gain_of, is_legal, keep, make_move
from dagsmith.search.problem import ORDERINGS, TIE, Incumbent, Problem

_TRIES_A_MOVE = 20


@dataclass(frozen=True)
class HillClimbing:
    """Each of the `restarts` climbs again from the best DAG, after `perturb` random moves."""

    name: ClassVar[str] = "hc"
    enforces: ClassVar[frozenset[str]] = ORDERINGS

    restarts: int = 0
    perturb: int = 10

    def __post_init__(self) -> None:
        check_count("restarts", self.restarts)
        check_count("perturb", self.perturb, least=1)

    def search(self, problem: Problem, run: Run, best: Incumbent) -> None:
        climber = Climber(problem, run, best)
        climber.climb()
        score, summit = climber.score, climber.position.kept.copy()
        for _ in range(self.restarts):
            _shake(climber.position, climber.gauges.get(), int(self.perturb), climber.stream)
            climber.climb()
            if climber.score > score - TIE:
                score, summit = max(climber.score, score), climber.position.kept.copy()
            else:
                climber.go_to(summit)


@kernel
def _shake(position: Position, gauge: Gauge, moves: int, stream: Longs) -> None:
    """Add, remove or reverse random arcs, each as often as the others."""
    size = len(position.local)
    for _ in range(moves * _TRIES_A_MOVE):
        child, other, kind = below(stream, size), below(stream, size), below(stream, widen(3))
        parents = list_members(position.dag.parents[child], position.listed)
        if kind == 2 or not len(parents):
            kind = TOGGLE
        else:
            other = widen(parents[below(stream, len(parents))])
        is_allowed = gain_of(position, kind, child, other) > -np.inf
        if moves and is_allowed and is_legal(position, kind, child, other):
            make_move(position, gauge, kind, child, other)
            moves -= 1
    keep(position)
