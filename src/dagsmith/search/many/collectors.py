"""Two ways to find every network between two costs: by peeling sinks, and by SCIP."""

import math
from collections.abc import Sequence

import numpy as np

from dagsmith.candidates.table import Families
from dagsmith.knowledge.couplings import first_breach
from dagsmith.knowledge.rules import ParentRules
from dagsmith.runtime.arrays import Floats, Longs
from dagsmith.runtime.run import Run
from dagsmith.runtime.steps import outcome
from dagsmith.search.exact.choices import Choices, choices_of
from dagsmith.search.exact.lp.relaxation import first_basis
from dagsmith.search.exact.lp.tree import solve_root
from dagsmith.search.exact.part import Part
from dagsmith.search.exact.proof import with_earlier
from dagsmith.search.many.bounds import build_bounds
from dagsmith.search.many.harvest import Harvest
from dagsmith.search.many.sinks import new_peeling, peel, restart

_CELLS_A_BATCH = 2**19
_FREE_REJECTIONS, _REJECTIONS_A_NETWORK = 30_000, 50


class Collector:
    """Peels sinks, and checks any couplings afterwards. Where they turn down nearly everything,
    the integer programme takes over, since it can prune by them."""

    def __init__(
        self, harvest: Harvest, rules: ParentRules, order: Sequence[int], dearest: float, run: Run
    ) -> None:
        """`order` is that of a good network. Peeling goes best with its sinks numbered lowest."""
        self._harvest, self._run = harvest, run
        self._couplings = () if rules.is_ordering else rules.couplings
        table = with_earlier(harvest.table, rules.uncoupled().earlier)
        nodes = np.array(order[::-1])
        self._place = np.argsort(nodes)
        choices = choices_of(table, nodes, [_costs(table[node]) for node in nodes])
        self._peeling = new_peeling(*build_bounds(choices, dearest, run))
        self._rejections_left = _FREE_REJECTIONS

    def collect(self, floor: float, ceiling: float) -> bool:
        """Add the networks that cost more than `floor` and at most `ceiling` to the harvest.

        Returns whether there may be dearer ones.
        """
        if self._rejections_left > 0 and self._peel(floor, ceiling):
            return bool(self._peeling.least[0] < math.inf)
        self._harvest.trim(floor)
        self._solve(floor, ceiling)
        return True

    def _peel(self, floor: float, ceiling: float) -> bool:
        harvest, size = self._harvest, len(self._place)
        batch = 1000 if self._couplings else _CELLS_A_BATCH // size + 1
        rows, costs, is_over = np.empty((batch, size), np.int32), np.empty(batch), False
        restart(self._peeling)
        while not is_over and self._rejections_left > 0:
            cutoff = min(ceiling, harvest.cutoff)
            count, is_over = peel(self._peeling, floor, cutoff, rows, costs, self._run.stop_flag)
            self._run.check()
            found, obeys = rows[:count, self._place], np.ones(count, np.bool_)
            if self._couplings:
                obeys[:] = [
                    not first_breach(self._couplings, harvest.parents(row)) for row in found
                ]
                self._rejections_left += (_REJECTIONS_A_NETWORK + 1) * int(obeys.sum()) - count
            harvest.add(found[obeys], costs[:count][obeys])
        return is_over

    def _solve(self, floor: float, ceiling: float) -> None:
        from dagsmith.search.exact.ilp.programme import Programme

        table, run = self._harvest.table, self._run
        choices = choices_of(table, np.arange(len(table)), [_costs(each) for each in table])
        part = _Window(choices, self._harvest, floor, ceiling)
        part.couplings = self._couplings
        alive, cuts = choices.real, first_basis(choices).cuts
        if (root := outcome(solve_root(part, run, is_rounded=False))[0]) is not None:
            alive, cuts = root.alive, root.basis().cuts
        run.check()
        if not part.is_solved:
            rows = cuts.pick(slice(part.size, None))
            Programme(part, np.flatnonzero(alive), rows, {}, run).solve()
        if not part.is_solved:
            run.stop("memory_limit" if run.was_short_of_memory else "time_limit")
            run.check()


class _Window(Part):
    """A part that takes every network it is shown, and whose cutoff does not fall to them."""

    wants_all = True

    def __init__(self, choices: Choices, harvest: Harvest, floor: float, ceiling: float) -> None:
        super().__init__(choices)
        self._harvest, self._floor, self._ceiling = harvest, floor, ceiling
        self._seen: set[bytes] = set()

    @property
    def cutoff(self) -> float:
        return min(self._ceiling, self._harvest.cutoff) + 1e-5

    def try_columns(self, columns: Longs) -> None:
        cost = float(self.choices.cost[columns].sum())
        is_wanted = self._floor < cost <= self._ceiling and columns.tobytes() not in self._seen
        if is_wanted and self._obeys(columns):
            self._seen.add(columns.tobytes())
            self._harvest.add(self.choices.origin[columns][None], np.array([cost]))


def _costs(families: Families) -> Floats:
    return families.scores.max() - families.scores
