"""A list of good networks, kept as numbers and spelt out one at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple, overload

import numpy as np

from dagsmith.candidates.table import NO_PARENT
from dagsmith.graph.averaging import ArcProbabilities
from dagsmith.graph.graph import Graph
from dagsmith.graph.pairs import Pair
from dagsmith.knowledge.knowledge import Knowledge
from dagsmith.runtime.arrays import Floats, Ints, Longs
from dagsmith.runtime.workers import Status
from dagsmith.search.many.harvest import Harvest

_ROWS_A_BLOCK = 4096


class Listed(NamedTuple):
    """One DAG, which under `mec` stands for so many `members` of its class."""

    arcs: tuple[Pair, ...]
    score: float
    weight: float  # Its posterior probability among those listed.
    members: int
    nodes: tuple[str, ...]

    @property
    def graph(self) -> Graph:
        return Graph(self.nodes, self.arcs)


class Block(NamedTuple):
    rows: Ints
    scores: Floats
    weights: Floats
    members: Longs


@dataclass(frozen=True, eq=False, kw_only=True)
class Networks(Sequence[Listed]):
    """The best first. `complete` says that it is proved that none is missing."""

    nodes: tuple[str, ...]
    complete: bool
    mec: bool
    status: Status
    max_parents: int | None
    seconds: float
    score_name: str
    score_description: str
    notes: tuple[str, ...]
    names: tuple[str, ...] = field(repr=False)  # By number.
    harvest: Harvest = field(repr=False)
    knowledge: Knowledge = field(repr=False)
    inputs: tuple[Path, ...] = field(default=(), repr=False)

    @property
    def dags(self) -> int:
        """How many DAGs the list stands for."""
        return int(self._entries[2].sum())

    def __len__(self) -> int:
        return len(self._entries[0])

    @overload
    def __getitem__(self, place: int) -> Listed: ...
    @overload
    def __getitem__(self, place: slice) -> list[Listed]: ...
    def __getitem__(self, place: int | slice) -> Listed | list[Listed]:
        if isinstance(place, slice):
            return list(self._spell(self._block(place)))
        start = range(len(self))[place]
        return next(self._spell(self._block(slice(start, start + 1))))

    def __iter__(self) -> Iterator[Listed]:
        return chain.from_iterable(map(self._spell, self.blocks()))

    def blocks(self) -> Iterator[Block]:
        for start in range(0, len(self), _ROWS_A_BLOCK):
            yield self._block(slice(start, start + _ROWS_A_BLOCK))

    def family_arcs(self, node: int, row: int) -> tuple[Pair, ...]:
        members = self.harvest.table[node].members(row)
        return tuple((self.names[parent], self.names[node]) for parent in members)

    @cached_property
    def probabilities(self) -> ArcProbabilities:
        """Averaged over the DAGs, each with a weight in proportion to exp(score)."""
        arcs = {}
        for child, (_, parents) in enumerate(self.harvest.table):
            by_set = np.bincount(self.harvest.rows[:, child], self._weights, len(parents))
            held = np.repeat(by_set, parents.shape[1])
            by_parent = np.bincount(parents.ravel() - NO_PARENT, held, 1)[1:]
            for parent in np.flatnonzero(by_parent).tolist():
                arcs[self.names[parent], self.names[child]] = min(float(by_parent[parent]), 1.0)
        prior = "uniform over the DAGs listed"
        return ArcProbabilities(
            self.nodes, arcs, prior, judge=self.knowledge.judge if self.knowledge.kinds else None
        )

    @cached_property
    def _weights(self) -> Floats:
        costs = self.harvest.costs
        weights = np.exp(costs[0] - costs)
        if self.mec:  # Classes that tie with the last one wanted have been collected too.
            weights[self.harvest.classes()[1] >= (self.harvest.wish.best or len(costs))] = 0.0
        return weights / weights.sum()

    @cached_property
    def _entries(self) -> tuple[Longs, Floats, Longs]:
        """The place in the harvest, the weight and the number of members."""
        if not self.mec:
            return np.arange(self.harvest.count), self._weights, np.ones(self.harvest.count, int)
        (leaders, class_of), wanted = self.harvest.classes(), slice(self.harvest.wish.best)
        weights = np.bincount(class_of, self._weights).astype(np.float64)
        return leaders[wanted], weights[wanted], np.bincount(class_of)[wanted]

    def _block(self, part: slice) -> Block:
        places, weights, members = self._entries
        scores = self.harvest.top - self.harvest.costs[places[part]]
        return Block(self.harvest.rows[places[part]], scores, weights[part], members[part])

    def _spell(self, block: Block) -> Iterator[Listed]:
        arcs_of, numbers = cache(self.family_arcs), range(len(self.names))
        for row, *figures in zip(*(column.tolist() for column in block), strict=True):
            arcs = tuple(chain.from_iterable(map(arcs_of, numbers, row, strict=True)))
            yield Listed._make((arcs, *figures, self.nodes))
