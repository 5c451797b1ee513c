"""Dynamic programming over all subsets of the nodes (Ott, Imoto and Miyano 2004; Silander and
Myllymäki 2006)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from dagsmith.runtime.arrays import Floats, Longs
from dagsmith.runtime.bitsets import flip, has
from dagsmith.runtime.compile import kernel
from dagsmith.runtime.run import Run
from dagsmith.search.exact import subsets
from dagsmith.search.exact.choices import Choices, cost_without
from dagsmith.search.exact.part import Part
from dagsmith.search.exact.portfolio import Portfolio
from dagsmith.search.problem import ORDERINGS, Incumbent, Problem

QUICK_SIZE = 22  # Solved in a twentieth of a second.


@dataclass(frozen=True)
class Dp:
    """Takes 8 bytes for each subset of the largest component."""

    name: ClassVar[str] = "dp"
    enforces: ClassVar[frozenset[str]] = ORDERINGS

    def search(self, problem: Problem, run: Run, best: Incumbent) -> None:
        Portfolio(solve_by_subsets, unaided=QUICK_SIZE).search(problem, run, best)


def solve_by_subsets(part: Part, run: Run) -> Iterator[float]:
    if not run.has_room(subsets.bytes_for(part.size)):
        return
    least = yield from subsets.least_costs(part.choices, np.arange(part.size))
    if least[2**part.size - 1] < np.inf:
        order = np.empty(part.size, np.int64)
        _trace(part.choices, least, np.array([2**part.size - 1]), order)
        part.try_order(order)
    part.raise_bound(np.inf)


@kernel
def _trace(choices: Choices, least: Floats, left: Longs, order: Longs) -> None:
    for place in range(len(order)):
        lowest = np.inf
        for node in range(len(order)):
            if has(left, node):
                cost = cost_without(choices, node, left) + least[left[0] ^ 1 << node]
                if cost < lowest:
                    lowest, order[place] = cost, node
        flip(left, order[place])
