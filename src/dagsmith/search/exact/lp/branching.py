"""Splitting a subproblem on an arc, and the choice of that arc (reliability branching)."""

from typing import NamedTuple

import numpy as np

from dagsmith.runtime.arrays import Flags, Floats
from dagsmith.search.exact.choices import Choices
from dagsmith.search.exact.lp.relaxation import Relaxation

_MOST_CONSIDERED, _PATIENCE, _PROBE_STEPS = 12, 4, 30
_RELIABLE = 2  # Trials after which an arc's history stands in for a probe.
_FRACTIONAL = 1e-4


class Decision(NamedTuple):
    parent: int
    child: int
    is_present: int

    def opposite(self) -> Decision:
        return self._replace(is_present=1 - self.is_present)

    def rules_out(self, choices: Choices) -> Flags:
        holds, is_childs = choices.holds(self.parent), choices.owner == self.child
        if not self.is_present:
            return is_childs & holds
        return is_childs & ~holds | (choices.owner == self.parent) & choices.holds(self.child)

    def distance(self, arcs: Floats) -> float:
        """How far it moves the arc's weight."""
        return max(abs(self.is_present - arcs[self.parent, self.child]), _FRACTIONAL)


class Gain(NamedTuple):
    decision: Decision
    rate: float  # The rise in the objective, for each unit of distance.


class History:
    """How much each decision has raised the objective so far."""

    def __init__(self, size: int) -> None:
        self._total, self._trials = np.zeros((2, size, size, 2), np.float32)
        self._mean, self._count = 1.0, 0

    def record(self, gain: Gain) -> None:
        self._total[gain.decision] += gain.rate
        self._trials[gain.decision] += 1
        self._count += 1
        self._mean += (gain.rate - self._mean) / self._count

    def choose(
        self, relaxation: Relaxation, arcs: Floats, cutoff: float, gains: list[Gain]
    ) -> tuple[Decision | None, bool]:
        """A decision on a fractional arc, and whether its opposite is refuted already.

        Arcs with little history are probed, which adds to `gains`.
        """
        open_arcs = np.nonzero((arcs > _FRACTIONAL) & (arcs < 1 - _FRACTIONAL))
        weights, trials = arcs[open_arcs], self._trials[open_arcs]
        rates = (self._total[open_arcs] + 0.1 * self._mean) / (trials + 0.1)
        merits = _merit(rates[:, 0] * weights, rates[:, 1] * (1 - weights))
        best, best_merit, idle = None, 0.0, 0
        for place in np.argsort(-merits, kind="stable")[:_MOST_CONSIDERED].tolist():
            absent = Decision(int(open_arcs[0][place]), int(open_arcs[1][place]), 0)
            if trials[place].min() < _RELIABLE:
                rises = []
                for decision in (absent, absent.opposite()):
                    columns = decision.rules_out(relaxation.choices)
                    estimate = relaxation.probe(columns, cutoff, _PROBE_STEPS)
                    rises.append(max(min(estimate, cutoff) - relaxation.objective, 0.0))
                    gains.append(Gain(decision, rises[-1] / decision.distance(arcs)))
                    if estimate == np.inf:
                        return decision.opposite(), True
                merits[place] = _merit(*rises)
            idle += 1
            if merits[place] > best_merit:
                best, best_merit, idle = absent, merits[place], 0
            if idle == _PATIENCE:
                break
        return best, False


def any_open_arc(choices: Choices, alive: Flags) -> Decision | None:
    """A decision on which two live columns of one node differ."""
    columns = np.flatnonzero(alive)
    members, owners = choices.members(columns), choices.owner[columns]
    differs = (members[1:] != members[:-1]) & (owners[1:] == owners[:-1])[:, None]
    if not differs.any():
        return None
    place, parent = divmod(int(differs.argmax()), choices.size)
    return Decision(parent, int(owners[place]), 0)


def _merit(one: Floats | float, other: Floats | float) -> Floats:
    return np.maximum(one, 1e-6) * np.maximum(other, 1e-6)
