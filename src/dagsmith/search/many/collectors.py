"""Finding every network between two costs."""

from collections import Counter
from itertools import zip_longest

import numpy as np

from dagsmith.candidates.table import Families
from dagsmith.knowledge.couplings import first_breach
from dagsmith.knowledge.rules import ParentRules
from dagsmith.runtime.arrays import Floats, Longs
from dagsmith.runtime.run import Run
from dagsmith.runtime.steps import outcome
from dagsmith.search.exact.choices import Choices, choices_of
from dagsmith.search.exact.lp.relaxation import first_basis
from dagsmith.search.exact.lp.tree import branch_and_cut, solve_root
from dagsmith.search.exact.part import Part
from dagsmith.search.exact.proof import with_earlier
from dagsmith.search.many.bounds import build_bounds
from dagsmith.search.many.harvest import Harvest
from dagsmith.search.many.sinks import STEPS, new_peeling, peel, restart
from dagsmith.search.problem import Parents, order_of
lazy from dagsmith.search.exact.ilp.programme import Programme

_CELLS_A_BATCH = 2**19
_FREE_REJECTIONS, _REJECTIONS_A_NETWORK = 30_000, 50
_FREE_STEPS, _STEPS_A_NETWORK = 10**8, 10**5
_WIDEST_GAP = 15.0  # From the bound to the optimum.


class Collector:
    """Peels sinks, and checks any couplings afterwards.

    Branch and cut takes over where the bound is too weak for that. SCIP does where the couplings
    turn down nearly everything, since it can prune by them.
    """

    def __init__(
        self,
        harvest: Harvest,
        rules: ParentRules,
        network: Parents,
        least: float,
        dearest: float,
        run: Run,
    ) -> None:
        """`network` is the best and costs `least`. None that is wanted costs over `dearest`."""
        self._harvest, self._run = harvest, run
        self._rules, self._earlier = rules, rules.uncoupled().earlier
        self._couplings = () if rules.is_ordering else rules.couplings
        table = with_earlier(harvest.table, self._earlier)
        nodes = _peeling_order(network, self._earlier)
        self._place = np.argsort(nodes)
        choices = choices_of(table, nodes, [_costs(table[node]) for node in nodes])
        self._choices, self._bounds = build_bounds(choices, dearest, run)
        self._peeling = new_peeling(self._choices, self._bounds)
        self._rejections_left = _FREE_REJECTIONS
        is_weak = len(self._bounds.price) and least - self._bounds.whole > _WIDEST_GAP
        self._steps_left = 0 if is_weak and not self._couplings else _FREE_STEPS

    @property
    def is_peeling(self) -> bool:
        return self._rejections_left > 0 and self._steps_left > 0

    def collect(self, floor: float, ceiling: float) -> None:
        """Add the networks that cost more than `floor` and at most `ceiling` to the harvest."""
        if self.is_peeling and self._peel(floor, ceiling):
            return
        self._harvest.trim(floor)
        self._solve(floor, ceiling)

    def _peel(self, floor: float, ceiling: float) -> bool:
        harvest, size = self._harvest, len(self._place)
        batch = 1000 if self._couplings else _CELLS_A_BATCH // size + 1
        rows, costs, is_over = np.empty((batch, size), np.int32), np.empty(batch), False
        if len(self._bounds.price):  # The fewer the sets, the tighter such bounds are.
            self._peeling = new_peeling(
                *build_bounds(self._choices, ceiling, self._run, self._bounds.group)
            )
        restart(self._peeling)
        while not is_over and self.is_peeling:
            cutoff = min(ceiling, harvest.cutoff)
            count, is_over = peel(self._peeling, floor, cutoff, rows, costs, self._run.stop_flag)
            self._run.check()
            self._steps_left += _STEPS_A_NETWORK * count - int(self._peeling.counts[STEPS])
            found, obeys = rows[:count, self._place], np.ones(count, np.bool_)
            if self._couplings:
                obeys[:] = [
                    not first_breach(self._couplings, harvest.parents(row)) for row in found
                ]
                self._rejections_left += (_REJECTIONS_A_NETWORK + 1) * int(obeys.sum()) - count
            harvest.add(found[obeys], costs[:count][obeys])
        return is_over

    def _solve(self, floor: float, ceiling: float) -> None:
        table, run = self._harvest.table, self._run
        choices = choices_of(table, np.arange(len(table)), [_costs(each) for each in table])
        part = _Window(choices, self._harvest, floor, ceiling)
        part.couplings, part.earlier = self._rules.couplings, self._earlier
        alive, cuts = choices.real, first_basis(choices).cuts
        if (root := outcome(solve_root(part, run, is_rounded=False))[0]) is not None:
            alive, cuts = root.alive, root.basis().cuts
        run.check()
        if root is not None and self._rejections_left > 0 and not part.couplings:
            sum(branch_and_cut(part, root, run))
        elif not part.is_solved:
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


def _peeling_order(network: Parents, earlier: Parents) -> Longs:
    """Sinks first, each followed by the parents that it frees. A wrong choice of sink then shows
    soon after it is made."""
    parents = [{*own, *more} for own, more in zip_longest(network, earlier, fillvalue=())]
    waiting = Counter(parent for each in parents for parent in each)
    stack, order = [node for node in order_of(network) if not waiting[node]], []
    while stack:
        order.append(node := stack.pop())
        waiting.subtract(parents[node])
        stack += sorted(parent for parent in parents[node] if not waiting[parent])
    return np.array(order)


def _costs(families: Families) -> Floats:
    return families.scores.max() - families.scores
