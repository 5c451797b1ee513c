"""Tightening a relaxation with rounds of cuts."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from dagsmith.runtime.arrays import Longs
from dagsmith.search.exact.lp.exhaustive import find_all_cuts
from dagsmith.search.exact.lp.relaxation import Relaxation
from dagsmith.search.exact.lp.separation import find_cuts
from dagsmith.search.exact.lp.support import Support
from dagsmith.search.exact.lp.tableau import Cuts

# The inverse of the basis then takes about 300 MB.
MOST_ROWS = 4000
LOOSE = 1e-3


class Effort(NamedTuple):
    """Cutting ends when `rounds` of it close less than this `share` of the gap."""

    rounds: int
    share: float
    exact_steps: int


AT_ROOT, IN_TREE = Effort(5, 0.01, 100_000), Effort(1, 0.15, 3000)


def separate(
    support: Support, effort: Effort, stream: Longs, largest_k: int = 2
) -> tuple[Cuts, int]:
    """Violated rows, and the work done. The exact search is for when the quick one fails."""
    cuts, work = find_cuts(support, range(1, largest_k + 1), max(30, support.size), stream)
    if len(cuts.least):
        return cuts, work
    cuts, more_work = find_all_cuts(support, effort.exact_steps)
    return cuts, work + more_work


def tighten(
    relaxation: Relaxation, cutoff: Callable[[], float], effort: Effort, stream: Longs
) -> Iterator[Support]:
    """Solve and cut in turn, and yield each solution. The last one stands at the end."""
    objectives = []
    while True:
        relaxation.solve(cutoff(), 0.02)
        if relaxation.bound >= cutoff():
            return
        yield (support := relaxation.support())
        objectives.append(relaxation.objective)
        recent = objectives[-1 - effort.rounds :]
        gap = min(cutoff() - relaxation.objective, relaxation.objective)
        if len(recent) > effort.rounds and recent[-1] - recent[0] <= effort.share * max(gap, 1e-6):
            break
        cuts, work = separate(support, effort, stream)
        relaxation.charge(work)
        if not len(cuts.least) or relaxation.rows + len(cuts.least) > MOST_ROWS:
            break
        relaxation.drop_loose_rows(LOOSE)
        relaxation.add(cuts)
    relaxation.solve(cutoff(), 0.001)
