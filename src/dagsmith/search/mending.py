"""Making a good network obey the couplings, by changing one family at a time.

As Li and van Beek (2018) do for each order, it trades score for satisfied constraints, and does
not go back on a recent change.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import numpy as np

from dagsmith.candidates.table import Families
from dagsmith.knowledge.couplings import (
    ArcLimit,
    Block,
    Breach,
    Chordal,
    Digraph,
    Polytree,
    first_breach,
)
from dagsmith.runtime.arrays import Flags, Floats
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.run import Run
from dagsmith.search.alternatives import Alternatives
from dagsmith.search.greedy.chow_liu import best_forest
from dagsmith.search.greedy.gains import Gauges
from dagsmith.search.problem import TIE, Incumbent, Parents, Problem

_TRIES_A_NODE = 4
_MOST_POLISHES = 3
_BREACHES_A_CHECK = 100
_LOOK_WORK, _NODE_WORK = 30_000, 300  # Rough nanoseconds.


class _Change(NamedTuple):
    loss: float
    child: int
    members: tuple[int, ...]


class _Hope(NamedTuple):
    """A node's sets that would answer a breach, of which the best loses `least`."""

    least: float
    child: int
    fits: Flags
    losses: Floats


class Mender:
    def __init__(self, problem: Problem, run: Run, best: Incumbent) -> None:
        self.work, self._problem = 0.0, problem
        self._size, self._couplings = problem.size, list(problem.rules.couplings)
        self._run, self._best, self._earlier = run, best, problem.rules.earlier
        self._alternatives = Alternatives(problem, best)
        self._generator = np.random.default_rng(problem.seed)
        self._network: list[tuple[int, ...]] = []
        # By child: the parents that a recent change took (True) or dropped (False).
        self._pins: dict[int, dict[int, bool]] = {}
        self._hopes: dict[tuple[object, ...], _Hope | None] = {}

    def mend(self, parents: Parents) -> None:
        """Offer the incumbent a network near this one that obeys, if one is found."""
        self._network, self._pins, self._hopes = list(parents), {}, {}
        steps_left = 20 + 4 * len(self._couplings) + 3 * sum(map(len, parents))
        while steps_left > 0 and (breaches := self._some_breaches()):
            for breach in filter(self._still_stands, breaches):
                self._run.check()
                self._answer(breach)
                steps_left -= 1
        if steps_left > 0:
            self._offer()
            self._polish()
        # Which constraint is met first decides much, so the next attempt takes them otherwise.
        self._generator.shuffle(self._couplings)

    def begin_with_forest(self) -> None:
        """A forest is a polytree, is chordal and has few arcs, where an order's network may need
        thousands of changes."""
        problem = self._problem
        if any(isinstance(each, Polytree | Chordal | ArcLimit) for each in self._couplings):
            with suppress(InputError):
                if max(map(len, problem.rules.required)) <= 1:
                    self.mend(best_forest(problem, Gauges(problem, self._run, self._best)))

    def _some_breaches(self) -> list[Breach]:
        """Those of the first coupling that is broken. A missing path needs only one answer."""
        self._charge_check()
        graph = Digraph(list(self._network))
        for coupling in self._couplings:
            if breaches := list(islice(coupling.breaches(graph), _BREACHES_A_CHECK)):
                return breaches[:1] if breaches[0].shortcuts else breaches
        return []

    def _still_stands(self, breach: Breach) -> bool:
        network = self._network
        return all(tail in network[head] for tail, head in breach.present) and not any(
            tail in tails
            for tails, heads in breach.absent
            for head in heads
            for tail in network[head]
        )

    def _answer(self, breach: Breach) -> None:
        change = self._cheapest(breach.present, breach.shortcuts or breach.absent)
        if change is None and breach.shortcuts:
            change = self._cheapest(breach.present, breach.absent)
        if change is None:
            self._hopes = {}
            self._pins = {node: pins for node, pins in self._pins.items() if self._coin()}
            return
        old, new = set(self._network[change.child]), set(change.members)
        pins = self._pins.setdefault(change.child, {})
        pins |= dict.fromkeys(new - old, True)
        pins |= {tail: False for tail in old - new if (tail, change.child) in breach.present}
        self._network[change.child] = change.members

    def _cheapest(
        self, present: Sequence[tuple[int, int]], absent: Sequence[Block]
    ) -> _Change | None:
        """The change that loses least, among those that drop a present arc or add an absent one."""
        tails: dict[int, list[int]] = defaultdict(list)
        wanted: dict[int, Flags] = {}
        for tail, head in present:
            tails[head].append(tail)
        for block_tails, heads in absent:
            flags = self._flags(block_tails)
            for head in heads:
                wanted[head] = wanted[head] | flags if head in wanted else flags

        hopes = []
        for head in sorted({*tails, *wanted}):
            key = (head, self._network[head], *tails[head])
            if head in wanted:
                hopes.append(self._hope(head, tails[head], wanted[head]))
                continue
            if key not in self._hopes:
                self._hopes[key] = self._hope(head, tails[head], None)
            hopes.append(self._hopes[key])
        self.work += _NODE_WORK * (self._size + 10 * len(hopes))
        graph, best = None, None
        for hope, head, fits, losses in sorted(filter(None, hopes), key=lambda hope: hope[:2]):
            if best is not None and hope >= best.loss:
                break
            # A set that only loses members closes no cycle.
            if not set(self._members(head, fits.argmax())) <= set(self._network[head]):
                fits = fits & self._is_acyclic(graph := graph or self._ordered(), head)
            if fits.any() and (best is None or losses[fits.argmax()] < best.loss):
                best = _Change(losses[fits.argmax()], head, self._members(head, fits.argmax()))
        return best

    def _hope(self, child: int, unwanted: list[int], wanted: Flags | None) -> _Hope | None:
        sets = self._sets(child)
        fits = self._flags(unwanted)[sets.parents].sum(axis=1) < len(unwanted)
        if wanted is not None:
            fits |= wanted[sets.parents].any(axis=1)
        for parent, is_kept in self._pins.get(child, {}).items():
            fits &= (sets.parents == parent).any(axis=1) == is_kept
        losses = self._score_of(child) - sets.scores
        return _Hope(losses[fits.argmax()], child, fits, losses) if fits.any() else None

    def _polish(self) -> None:
        """Give each node a better set wherever the network then still obeys."""
        for _ in range(_MOST_POLISHES):
            before, graph = list(self._network), self._ordered()
            for child in range(self._size):
                is_better = self._sets(child).scores > self._score_of(child) + TIE
                if not is_better.any():
                    continue
                rows = np.flatnonzero(is_better & self._is_acyclic(graph, child))
                old = self._network[child]
                for members in [self._members(child, row) for row in rows[:_TRIES_A_NODE]]:
                    self._network[child] = members
                    self._charge_check()
                    if first_breach(self._couplings, self._network) is None:
                        graph = self._ordered()
                        break
                    self._network[child] = old
            self._offer()
            if self._network == before:
                return

    def _charge_check(self) -> None:
        self._run.check()
        self.work += _NODE_WORK * self._size * (3 + len(self._couplings) / 5)

    def _offer(self) -> None:
        score = math.fsum(map(self._score_of, range(self._size)))
        self._best.offer(score, tuple(self._network))

    def _sets(self, child: int) -> Families:
        sets = self._alternatives.of(child, self._network[child])
        self.work += _LOOK_WORK + 3 * sets.parents.size
        return sets

    def _score_of(self, child: int) -> float:
        return self._alternatives.score(child, self._network[child])

    def _members(self, child: int, row: int | np.integer) -> tuple[int, ...]:
        return tuple(sorted(self._sets(child).members(int(row))))

    def _ordered(self) -> Digraph:
        """The network with arcs from each node's earlier ones, which no path may go against."""
        earlier = self._earlier or [()] * self._size
        return Digraph([(*own, *more) for own, more in zip(self._network, earlier, strict=True)])

    def _is_acyclic(self, graph: Digraph, child: int) -> Flags:
        return self._flags(graph.below([child]))[self._sets(child).parents].sum(axis=1) == 0

    def _flags(self, nodes: Collection[int]) -> Flags:
        flags = np.zeros(self._size + 1, np.bool_)  # The padding indexes the last entry.
        flags[list(nodes)] = True
        return flags

    def _coin(self) -> bool:
        return bool(self._generator.random() < 0.5)
