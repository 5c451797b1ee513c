"""A* over the sets of nodes that are still to be placed (Yuan and Malone 2013)."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from dagsmith.runtime.arrays import Bytes, Floats, Longs
from dagsmith.runtime.bits import lowest_bit, popcount
from dagsmith.runtime.chance import scramble
from dagsmith.runtime.compile import inlined, kernel, routine
from dagsmith.runtime.packing import pack
from dagsmith.runtime.run import Run
from dagsmith.search.exact.choices import Choices, cost_without
from dagsmith.search.exact.part import Part
from dagsmith.search.exact.patterns import Patterns, build_patterns
from dagsmith.search.exact.portfolio import Portfolio
from dagsmith.search.problem import ORDERINGS, Incumbent, Problem

# A state is one word.
MOST_NODES = 64

_STATES, _QUEUED = range(2)
_EXPANSIONS_A_STEP = 2000
_BYTES_A_SLOT = 8 + 8 + 1 + 16


class _Frontier(NamedTuple):
    """An open-addressed table of the states met, and a binary heap of those to expand."""

    counts: Longs
    state: Longs
    spent: Floats  # Infinite in an empty slot.
    last: Bytes  # The node whose placing led here.
    heap_estimate: Floats
    heap_state: Longs


@dataclass(frozen=True)
class Astar:
    """Takes components of up to 64 nodes, and keeps every state whose bound is below the best
    network's cost."""

    name: ClassVar[str] = "astar"
    enforces: ClassVar[frozenset[str]] = ORDERINGS

    def search(self, problem: Problem, run: Run, best: Incumbent) -> None:
        Portfolio(solve_by_astar).search(problem, run, best)


def solve_by_astar(part: Part, run: Run, choices: Choices | None = None) -> Iterator[float]:
    """`choices` may leave out columns that are in no network below the cutoff."""
    choices = choices or part.choices
    patterns = yield from build_patterns(choices, run)
    estimate = float(patterns.least[patterns.whole].sum())
    part.raise_bound(estimate)
    if part.size > MOST_NODES:
        run.was_short_of_memory = True
        return
    everyone = int(pack(np.ones(part.size, np.bool_))[0])
    frontier, entries = _new_frontier(MOST_NODES), patterns.whole.copy()
    _reach(frontier, everyone, 0.0, 0, estimate)
    while frontier.counts[_QUEUED]:
        part.raise_bound(frontier.heap_estimate[0])
        if frontier.heap_state[0] == 0:
            order = np.empty(part.size, np.int64)
            _trace(frontier, order)
            part.try_order(order)
            break
        slots = len(frontier.state)
        if not _has_space(frontier):
            if not run.has_room(2 * slots * _BYTES_A_SLOT):
                return
            frontier = yield from _enlarged(frontier)
        tried = _expand(frontier, choices, patterns, entries, np.zeros(1, np.int64), part.cutoff)
        yield 20_000 + tried * (40 + len(choices.cost) / part.size / 30)
    part.raise_bound(np.inf)


def _new_frontier(slots: int) -> _Frontier:
    return _Frontier(
        counts=np.zeros(2, np.int64),
        state=np.empty(slots, np.int64),
        spent=np.full(slots, np.inf),
        last=np.empty(slots, np.uint8),
        heap_estimate=np.empty(slots),
        heap_state=np.empty(slots, np.int64),
    )


def _enlarged(old: _Frontier) -> Generator[float, None, _Frontier]:
    new, queued, step = _new_frontier(2 * len(old.state)), old.counts[_QUEUED], 2**20
    new.counts[:] = old.counts
    new.heap_estimate[:queued] = old.heap_estimate[:queued]
    new.heap_state[:queued] = old.heap_state[:queued]
    for start in range(0, len(old.state), step):
        _rehash(old, new, start, stop := min(start + step, len(old.state)))
        yield 30.0 * (stop - start)
    return new


@kernel
def _rehash(old: _Frontier, new: _Frontier, start: int, stop: int) -> None:
    for slot in range(start, stop):
        if old.spent[slot] < np.inf:
            target = _slot(new, old.state[slot])
            new.state[target], new.spent[target] = old.state[slot], old.spent[slot]
            new.last[target] = old.last[slot]


@kernel
def _has_space(frontier: _Frontier) -> bool:
    slots = len(frontier.state) - MOST_NODES
    return frontier.counts[_STATES] < slots * 3 // 4 and frontier.counts[_QUEUED] < slots


@kernel
def _expand(
    frontier: _Frontier, choices: Choices, patterns: Patterns, entries: Longs, left: Longs,
    cutoff: float,
) -> int:  # fmt: skip
    """Expand the best states, until the goal is the best. Returns how many steps were tried."""
    tried = 0
    for _ in range(_EXPANSIONS_A_STEP):
        if not (frontier.counts[_QUEUED] and frontier.heap_state[0] and _has_space(frontier)):
            break
        estimate, state = frontier.heap_estimate[0], frontier.heap_state[0]
        _pop(frontier)
        left[0], spent, rest, only = state, frontier.spent[_slot(frontier, state)], 0.0, state
        for group in range(len(entries)):
            entries[group] = patterns.whole[group]
        for node in range(len(patterns.bit)):
            if not state >> node & 1:
                entries[patterns.group[node]] -= patterns.bit[node]
            elif _is_content(choices, node, state):
                only = 1 << node
        for entry in entries:
            rest += patterns.least[entry]
        if estimate > (spent + rest) * (1 + 1e-12):  # It was queued again since, more cheaply.
            continue
        tried += 4 + popcount(only)
        while only:
            node, only = lowest_bit(only), only & only - 1
            entry = entries[patterns.group[node]]
            after = rest - patterns.least[entry] + patterns.least[entry - patterns.bit[node]]
            total = spent + cost_without(choices, node, left)
            if total + after < cutoff:
                _reach(frontier, state ^ 1 << node, total, node, total + after)
    return tried


@inlined
def _is_content(choices: Choices, node: int, left: int) -> bool:
    """A node whose best set is available loses nothing by coming next."""
    return choices.parents[0, choices.first[node]] & left == 0


@kernel
def _reach(frontier: _Frontier, state: int, spent: float, last: int, estimate: float) -> None:
    slot = _slot(frontier, state)
    if spent >= frontier.spent[slot] * (1 - 1e-14):
        return
    frontier.counts[_STATES] += frontier.spent[slot] == np.inf
    frontier.state[slot], frontier.spent[slot], frontier.last[slot] = state, spent, last
    place = frontier.counts[_QUEUED]
    frontier.counts[_QUEUED] += 1
    while place > 0:
        above = (place - 1) // 2
        if frontier.heap_estimate[above] < estimate:
            break
        _put(frontier, place, frontier.heap_estimate[above], frontier.heap_state[above])
        place = above
    _put(frontier, place, estimate, state)


@routine
def _pop(frontier: _Frontier) -> None:
    frontier.counts[_QUEUED] -= 1
    queued, estimates, place = frontier.counts[_QUEUED], frontier.heap_estimate, 0
    while 2 * place + 1 < queued:
        below = 2 * place + 1
        below += estimates[below + 1] < estimates[below]
        if estimates[below] >= estimates[queued]:
            break
        _put(frontier, place, estimates[below], frontier.heap_state[below])
        place = below
    _put(frontier, place, estimates[queued], frontier.heap_state[queued])


@inlined
def _put(frontier: _Frontier, place: int, estimate: float, state: int) -> None:
    frontier.heap_estimate[place], frontier.heap_state[place] = estimate, state


@inlined
def _slot(frontier: _Frontier, state: int) -> int:
    slot = scramble(state) & len(frontier.state) - 1
    while frontier.spent[slot] < np.inf and frontier.state[slot] != state:
        slot = slot + 1 & len(frontier.state) - 1
    return slot


@kernel
def _trace(frontier: _Frontier, order: Longs) -> None:
    state = 0
    for place in range(len(order) - 1, -1, -1):
        order[place] = frontier.last[_slot(frontier, state)]
        state |= 1 << order[place]
