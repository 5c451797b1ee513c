"""What a family gains by taking or losing each single parent."""

from typing import NamedTuple

import numpy as np

from dagsmith.criteria.criterion import Criterion, Scorer
from dagsmith.criteria.listed import ListedCriterion
from dagsmith.criteria.scorer import focus, focus_on, load_family, score_extensions
from dagsmith.runtime.arrays import Flags, Floats, Ints, Longs
from dagsmith.runtime.bits import widen
from dagsmith.runtime.bitsets import has, list_members
from dagsmith.runtime.compile import inlined, kernel, routine
from dagsmith.runtime.run import PerThread, Run
from dagsmith.search.problem import Incumbent, Problem, require_room

NO_FIRST_SET = (
    "this algorithm starts from each node's score without parents, or with the required ones, "
    "and that is not listed"
)

_BYTES_A_PAIR = 12
_NODES_A_TASK = 8


class Gauge(NamedTuple):
    """One thread's means of scoring. Where few arcs are free, each pass covers only those."""

    scorer: Scorer
    free: Flags  # [child, parent]: neither required nor forbidden.
    limits: Longs
    is_sparse: bool
    members: Ints
    others: Ints
    without: Floats
    calls: Longs


class Gauges:
    """A gauge for each thread."""

    def __init__(self, problem: Problem, run: Run, best: Incumbent) -> None:
        source, self.size = problem.source, problem.size
        require_room(run, _BYTES_A_PAIR, self.size)
        self.criterion = (
            source if isinstance(source, Criterion) else ListedCriterion(source.families)
        )
        self.free = problem.rules.optional_arcs()
        limits = [problem.rules.limit_of(child) for child in range(self.size)]
        self._limits = np.minimum(limits, self.criterion.parent_limit)
        self._run, self._best = run, best
        self._gauges = PerThread(self._new_gauge)
        self.get = self._gauges.get

    def measure_all(self, parents: Longs, gains: Floats) -> Floats:
        """Each node's score with its row of `parents`, and into its row of `gains` the rest."""
        local = np.zeros(self.size)

        def attend(start: int) -> None:
            if not self._run.stopped:
                stop = min(start + _NODES_A_TASK, self.size)
                measure_range(self.get(), start, stop, parents, gains, local)

        self._run.map(attend, range(0, self.size, _NODES_A_TASK))
        self.report()
        self._run.check()
        return local

    def report(self) -> None:
        """Pass on the calls made so far, and any failure of the criterion."""
        for gauge in self._gauges.all():
            self._best.count(int(gauge.calls[0]))
            gauge.calls[0] = 0
        self.criterion.check()

    def _new_gauge(self) -> Gauge:
        scorer, is_sparse = self.criterion.scorers.get(), bool(self.free.mean() < 0.4)
        focus_on(scorer, np.arange(self.size, dtype=np.int32))
        members, others = np.zeros((2, self.size), np.int32)
        without, calls = np.zeros(self.size), np.zeros(1, np.int64)
        return Gauge(scorer, self.free, self._limits, is_sparse, members, others, without, calls)


@kernel
def measure_range(
    gauge: Gauge, start: int, stop: int, parents: Longs, gains: Floats, local: Floats
) -> None:
    for child in range(start, stop):
        local[child] = measure(gauge, child, parents[child], gains[child])


@kernel
def measure_family(gauge: Gauge, child: int, parents: Longs, gains: Floats) -> float:
    return measure(gauge, child, parents, gains)


@routine
def measure(gauge: Gauge, child: int, parents: Longs, gains: Floats) -> float:
    """The family's score. `gains[node]` is the change when that node joins or leaves it, and is
    minus infinity where that is not allowed."""
    members, free = list_members(parents, gauge.members), gauge.free[child]
    count = len(members)
    for gone in range(count - 1, -1, -1):
        gauge.without[gone] = -np.inf
        if free[members[gone]]:
            for place in range(count - 1):
                gauge.others[place] = members[place + (place >= gone)]
            gauge.without[gone] = load_family(gauge.scorer, child, gauge.others[: count - 1])
            gauge.calls[0] += 1
    has_room = count < gauge.limits[child]
    if gauge.is_sparse and has_room:
        _focus_on_free(gauge, free, parents)
    score = load_family(gauge.scorer, child, members)
    if has_room:
        score_extensions(gauge.scorer, widen(0), gains)
    calls = 1
    for node in range(len(gains)):
        is_open = has_room & free[node]
        gains[node] = gains[node] - score if is_open else -np.inf
        calls += is_open
    for place in range(count):
        gains[members[place]] = gauge.without[place] - score
        calls -= has_room & free[members[place]]
    gauge.calls[0] += calls
    return score


@inlined
def _focus_on_free(gauge: Gauge, free: Flags, parents: Longs) -> None:
    count = 0
    for node in range(len(free)):
        if free[node] and not has(parents, node):
            gauge.others[count] = node
            count += 1
    focus(gauge.scorer, gauge.others[:count])
