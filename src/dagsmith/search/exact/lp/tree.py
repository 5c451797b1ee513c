"""Branch and cut on the cluster relaxation, best bound first."""

import heapq
import itertools
from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np

from dagsmith.graph.components import strong_components
from dagsmith.runtime.arrays import Bytes, Longs
from dagsmith.runtime.memory import LEAST_ALLOWANCE
from dagsmith.runtime.run import Run
from dagsmith.search.exact.lp.branching import Decision, Gain, History, any_open_arc
from dagsmith.search.exact.lp.cutting import AT_ROOT, IN_TREE, LOOSE, MOST_ROWS, tighten
from dagsmith.search.exact.lp.relaxation import Basis, Relaxation, first_basis
from dagsmith.search.exact.lp.support import sink_order, support_of
from dagsmith.search.exact.part import Part

# Subproblems are taken in batches whose size never depends on the threads.
_LARGEST_BATCH = 8
_NODES_BETWEEN_MEMORY_CHECKS = 512


class _Subproblem(NamedTuple):
    bound: float
    alive: Bytes  # A bit for each column of the part.
    basis: Basis
    decision: Decision | None = None  # Yet to be imposed.
    distance: float = 1.0


class _Outcome(NamedTuple):
    children: list[_Subproblem]
    orders: list[Longs]
    gains: list[Gain]
    work: float
    network: Longs | None = None


def solve_root(
    part: Part, run: Run, *, is_rounded: bool = True
) -> Generator[float, None, Relaxation | None]:
    """The relaxation of the whole part, cut until that no longer pays; None if it cannot fit."""
    rows = min(8 * part.size, MOST_ROWS)
    if 2 * part.size > MOST_ROWS or not run.has_room(40.0 * rows**2 + 80 * len(part.choices.cost)):
        return None
    relaxation, spent = Relaxation(part.choices, first_basis(part.choices), run.stop_flag), 0
    for support in tighten(relaxation, lambda: part.cutoff, AT_ROOT, np.zeros(1, np.int64)):
        if is_rounded:
            part.try_order(sink_order(support))
        part.raise_bound(relaxation.bound)
        yield relaxation.work - spent
        spent = relaxation.work
    part.raise_bound(relaxation.bound)
    return relaxation


def branch_and_cut(part: Part, root: Relaxation, run: Run) -> Iterator[float]:
    history, serials, solved = History(part.size), itertools.count(), 0
    first = _Subproblem(root.bound, np.packbits(root.alive), root.basis())
    queue = [(first.bound, next(serials), first)]
    while queue and queue[0][0] < part.cutoff:
        batch = [heapq.heappop(queue) for _ in range(_batch_size(len(queue)))]
        outcomes = run.map(lambda entry: _explore(part, history, *entry[1:], run), batch)
        run.check()
        for outcome in outcomes:
            for order in outcome.orders:
                part.try_order(order)
            if outcome.network is not None:
                part.try_columns(outcome.network)
            for gain in outcome.gains:
                history.record(gain)
            for child in outcome.children:
                heapq.heappush(queue, (child.bound, next(serials), child))
        part.raise_bound(queue[0][0] if queue else np.inf)
        yield sum(outcome.work for outcome in outcomes)
        solved += len(batch)
        is_due = solved % _NODES_BETWEEN_MEMORY_CHECKS < len(batch)
        if is_due and not run.has_room(2.0 * LEAST_ALLOWANCE):
            return
    part.raise_bound(np.inf)


def _batch_size(waiting: int) -> int:
    """Small at first, while each result still teaches the choice of arcs, and even if it can be."""
    return min(2 + waiting // 16 * 2, _LARGEST_BATCH, waiting)


def _explore(part: Part, history: History, serial: int, task: _Subproblem, run: Run) -> _Outcome:
    """Bound a subproblem, and split it unless that settles it. Changes nothing shared."""
    relaxation, cutoff, stream = _resume(part, task, run), part.cutoff, np.array([serial])
    choices, gains = relaxation.choices, []
    orders: list[Longs] = []
    if task.decision is not None:
        relaxation.rule_out(task.decision.rules_out(choices))
        relaxation.solve(cutoff, 0.02)
        rise = max(min(relaxation.objective, cutoff) - task.bound, 0)
        gains.append(Gain(task.decision, rise / task.distance))
    while True:
        for _ in tighten(relaxation, lambda: cutoff, IN_TREE, stream):
            run.check()
        if relaxation.bound >= cutoff:
            return _Outcome([], orders, gains, relaxation.work)
        support = relaxation.support()
        orders.append(sink_order(support))
        decision, is_forced = history.choose(relaxation, arcs := support.arcs(), cutoff, gains)
        if decision is None or not is_forced:
            break
        before = relaxation.alive.sum()
        relaxation.rule_out(decision.rules_out(choices))
        if relaxation.alive.sum() == before:
            break

    alive, network = relaxation.alive, None
    if part.wants_all and decision is None:  # Not only the best network of each order, then.
        is_last = any_open_arc(choices, alive) is None
        columns = np.flatnonzero(alive) if is_last else relaxation.network()
        parents = [np.flatnonzero(row).tolist() for row in choices.members(columns)]
        if len(columns) == part.size == len(set(strong_components(parents))):
            network = choices.origin[columns].astype(np.int64)
    # Both sides must lose a column, or rounding could keep the search from ending.
    if decision is None or not all(
        (side.rules_out(choices) & alive).any() for side in (decision, decision.opposite())
    ):
        decision = any_open_arc(choices, alive)
    if decision is None:  # One network is left, or none.
        columns = np.flatnonzero(alive)
        orders.append(sink_order(support_of(choices, columns, np.ones(len(columns)))))
        return _Outcome([], orders, gains, relaxation.work, network)

    relaxation.drop_loose_rows(LOOSE)
    basis, kept = relaxation.basis(), np.zeros(len(part.choices.cost), np.bool_)
    kept[choices.origin[alive]] = True
    basis = basis._replace(columns=choices.origin[basis.columns].astype(np.int64))
    shared = _Subproblem(max(relaxation.bound, task.bound), np.packbits(kept), basis)
    children = [
        shared._replace(decision=side, distance=side.distance(arcs))
        for side in (decision, decision.opposite())
    ]
    return _Outcome(children, orders, gains, relaxation.work, network)


def _resume(part: Part, task: _Subproblem, run: Run) -> Relaxation:
    """The relaxation over the columns that are alive or in the basis."""
    alive = np.unpackbits(task.alive).view(np.bool_)
    needed = alive.copy()
    needed[task.basis.columns] = True
    choices = part.choices.take(origins := np.flatnonzero(needed))
    columns = np.flatnonzero(choices.real)[np.searchsorted(origins, task.basis.columns)]
    relaxation = Relaxation(choices, task.basis._replace(columns=columns), run.stop_flag)
    relaxation.rule_out(~alive[choices.origin])
    return relaxation
