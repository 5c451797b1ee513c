"""Climbing the lattice, level by level, while some family is open."""

import math
from collections.abc import Generator

import numpy as np

from dagsmith.candidates.complete import Enumeration
from dagsmith.candidates.lattice.level import (
    CALLS,
    CLOSED,
    KEPT,
    OPEN,
    Level,
    Sums,
    count,
    new_cursor,
    visit,
)
from dagsmith.candidates.table import NO_PARENT, Families
from dagsmith.criteria.discrete.census import forget
from dagsmith.criteria.discrete.criterion import DiscreteCriterion
from dagsmith.knowledge.rules import ParentRules
from dagsmith.runtime.arrays import Flags, Floats, Ints, Longs
from dagsmith.runtime.run import PerThread, Run

_FAMILIES_A_TASK = 2**18
_TASKS_A_STEP = 8
_MOST_BYTES = 1.5e9
# A level with fewer open families than this share is better left to each node's own search.
_SPARSEST = 2e-4

Kept = tuple[Ints, Floats, Ints]


class TooSparseError(Exception):
    """The next level is too large to hold, or nearly all of it is closed."""


class TooDearError(Exception):
    """The work would pass the budget."""


def list_together(
    criterion: DiscreteCriterion, rules: ParentRules, budget: float, run: Run, margin: float = 0.0
) -> Generator[float, None, list[Enumeration | None]]:
    """The complete sets of each node that has no required parent and no limit of its own.

    Yields the work of each step.
    """
    nodes, ascent = rules.size, _Ascent(criterion, budget, run)
    is_free = np.array(
        [
            not rules.required[node] and rules.limit_of(node) == rules.parent_limit
            for node in range(nodes)
        ]
    )
    run.map(lambda node: None if run.stopped else criterion.tighten_ceilings(node), range(nodes))
    level = _first_level(criterion, rules, is_free, margin)
    kept: list[Kept] = []
    still_open = nodes
    for size in range(rules.parent_limit + 1):
        sets, is_last = math.comb(nodes, size), size == rules.parent_limit
        # While nearly everything is open, the next levels will have to be visited too.
        ahead = min(size + 2 * (still_open > 0.75 * level.best.size), rules.parent_limit)
        ascent.spend(
            2 * _visit_work(nodes) * sets,
            2 * _visit_work(nodes) * math.comb(nodes, ahead) * (ahead > size),
        )
        held = 12 * math.comb(nodes, size + 1) + (0 if is_last else 8 * sets * nodes)
        is_sparse = sets * nodes > 1e7 and still_open < _SPARSEST * level.best.size
        if is_sparse or held > _MOST_BYTES or not run.has_room(held):
            raise TooSparseError
        level = level._replace(
            size=size,
            binomial=_binomials(nodes, size + 2),
            before=level.best,
            best=np.empty((0 if is_last else sets, nodes)),
            was_open=level.is_open,
            is_open=np.empty(sets, np.bool_),
            smaller=level.own,
            own=level.larger,
            larger=_new_sums(math.comb(nodes, size + 1)),
        )
        still_open = yield from ascent.climb(level, sets, kept)
        if not still_open:
            break
    calls = ascent.calls // max(is_free.sum(), 1)
    return [
        Enumeration(families, int(calls), still_open > 0) if free else None
        for families, free in zip(_by_child(kept, nodes), is_free, strict=True)
    ]


class _Ascent:
    def __init__(self, criterion: DiscreteCriterion, budget: float, run: Run) -> None:
        self.calls, self._left, self._run = 0, budget, run
        self._censuses = PerThread(criterion.new_census)

    def spend(self, work: float, expected: float) -> None:
        """Give up unless the budget would also cover the work that is expected to follow."""
        self._left -= work
        if self._left < expected:
            raise TooDearError

    def climb(self, level: Level, sets: int, kept: list[Kept]) -> Generator[float, None, int]:
        """The three passes. Returns how many families are still open."""
        nodes = len(level.states)
        length = max(min(_FAMILIES_A_TASK // nodes, sets // 8), 256)
        ranges = [(start, min(start + length, sets)) for start in range(0, sets, length)]
        cursors = PerThread(lambda: new_cursor(level, length))

        def mark(bounds: tuple[int, int]) -> None:
            visit(level, cursors.get(), *bounds, True)

        def tally(bounds: tuple[int, int]) -> float:
            census = self._censuses.get()
            forget(census)
            count(level, cursors.get(), *bounds, census, self._run.stop_flag)
            return float(census.work[0])

        def score(bounds: tuple[int, int]) -> Kept:
            cursor = cursors.get()
            cursor.counts[KEPT] = 0
            visit(level, cursor, *bounds, False)
            rows = slice(cursor.counts[KEPT])
            return (
                cursor.kept_child[rows].copy(),
                cursor.kept_score[rows].copy(),
                cursor.kept_members[rows].copy(),
            )

        for batch in _batches(ranges):
            self._run.map(mark, batch)
            yield _visit_work(nodes) * length * len(batch)
        spent, done = 0.0, 0
        for batch in _batches(ranges):
            work = sum(self._run.map(tally, batch))
            done += len(batch)
            spent += work
            self.spend(work, 0.8 * spent * (len(ranges) - done) / done)
            yield work
        for batch in _batches(ranges):
            kept += self._run.map(score, batch)
            yield _visit_work(nodes) * length * len(batch)
        self._run.check()
        self.calls += sum(int(cursor.counts[CALLS]) for cursor in cursors.all())
        return sum(int(cursor.counts[OPEN]) for cursor in cursors.all())


def _visit_work(nodes: int) -> float:
    return 80 + 2.5 * nodes


def _batches(ranges: list[tuple[int, int]]) -> list[list[tuple[int, int]]]:
    """Each is spread over the whole level, so that its work predicts that of the rest."""
    steps = -(-len(ranges) // _TASKS_A_STEP)
    return [ranges[first::steps] for first in range(steps)]


def _first_level(
    criterion: DiscreteCriterion, rules: ParentRules, is_free: Flags, margin: float
) -> Level:
    """A level below that of the empty set."""
    nodes, states = rules.size, criterion.arities.astype(np.float64)
    # A constant column is of no use as a parent.
    allowed = rules.optional_arcs().T & (states > 1)[:, None]
    empty = Sums(np.array([criterion.empty_total]), np.ones(1, np.int32))
    return Level(
        size=-1,
        binomial=_binomials(nodes, 1),
        formula=criterion.formula,
        margin=margin,
        states=states,
        log_states=np.log(states),
        best_fit=criterion.best_fit,
        barred=np.where(allowed, -np.inf, CLOSED).copy(order="C"),
        before=np.empty((0, nodes)),
        best=np.where(is_free, -np.inf, CLOSED)[None],
        was_open=np.ones(1, np.bool_),
        is_open=np.ones(1, np.bool_),
        smaller=empty,
        own=empty,
        larger=empty,
    )


def _binomials(nodes: int, most: int) -> Longs:
    return np.array(
        [[min(math.comb(n, k), 2**62) for n in range(nodes + 1)] for k in range(most + 1)]
    )


def _new_sums(sets: int) -> Sums:
    return Sums(np.empty(sets), np.zeros(sets, np.int32))


def _by_child(kept: list[Kept], nodes: int) -> list[Families]:
    children = np.concatenate([part[0] for part in kept])
    scores = np.concatenate([part[1] for part in kept])
    members, row = np.full((len(scores), kept[-1][2].shape[1]), NO_PARENT, np.int32), 0
    for *_, part in kept:
        members[row : (row := row + len(part)), : part.shape[1]] = part
    ranked = np.argsort(children, kind="stable")
    found = []
    for rows in np.split(ranked, np.cumsum(np.bincount(children, minlength=nodes))[:-1]):
        own = members[rows]
        width = (own != NO_PARENT).sum(axis=1).max(initial=0)
        found.append(Families(scores[rows], np.ascontiguousarray(own[:, :width])))
    return found
