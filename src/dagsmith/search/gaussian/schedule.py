"""How much work each part of the search gets, in rough nanoseconds, and the scale of its moves."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from dagsmith.criteria.gaussian import GaussianCriterion


@dataclass(frozen=True)
class Schedule:
    price: float  # The typical cost of one needless arc, and so of a barrier between orders.
    surcharges: tuple[float, ...]  # The extra price of an arc at each stage of a descent.
    round_work: float
    usual_work: float  # The whole search, when it has no time limit.

    @property
    def stage_work(self) -> float:
        """The most that one stage of a descent may take."""
        return self.usual_work / len(self.surcharges) * 0.7

    def cycles(self) -> Iterator[float]:
        """Ever longer cycles, so that the search is good early and still gains late."""
        work = 4 * self.round_work
        while True:
            yield work
            work *= 1.5

    def rounds_in(self, work: float) -> int:
        """Rounds lengthen with their cycle, which keeps threads busy, but only up to a point."""
        shortest = work / self.round_work
        return math.ceil(max(math.sqrt(2 * shortest), shortest / 8))


def plan(criterion: GaussianCriterion, blocks: int) -> Schedule:
    formula, size = criterion.formula, criterion.size
    half_rows = float(formula.weight[0])
    price = max(1.0, math.log(2 * half_rows) / 2)  # That of BIC, for a score that asks less.
    if criterion.parent_limit > 0 and formula.determinant_weight == 0:
        price = max(price, float(formula.constant[0] - formula.constant[1]))
    # The first stage keeps only the arcs that explain about an eighth of what the others leave.
    surcharges = [half_rows / 8]
    while surcharges[-1] / 2 >= price:
        surcharges.append(surcharges[-1] / 2)
    return Schedule(
        price,
        tuple(surcharges),
        round_work=1e4 * size * blocks,
        usual_work=min(1.5e5 * size**2, 7e6 * size),
    )
