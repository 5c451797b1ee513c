"""The relaxation of one subproblem, in the steps that its users are written in.

The simplex method sees only a working set of columns. The rest are priced against its
multipliers, and come in when they would lower the objective.
"""

from typing import NamedTuple

import numpy as np

from dagsmith.runtime.arrays import Flags, Floats, Longs
from dagsmith.runtime.packing import pack
from dagsmith.search.exact.choices import Choices
from dagsmith.search.exact.lp import simplex
from dagsmith.search.exact.lp.support import Support, support_of
from dagsmith.search.exact.lp.tableau import (
    ROWS,
    WORK,
    Cuts,
    Tableau,
    add_rows,
    drop_rows,
    new_tableau,
    with_columns,
)

_COLUMNS_A_ROW = 6
_MOST_PRICINGS = 30
_JITTER = 1e-4
_CALL_WORK = 20_000


class Basis(NamedTuple):
    """What it takes to carry on from a solution."""

    cuts: Cuts
    binding: Flags
    columns: Longs


def first_basis(choices: Choices, cuts: Cuts | None = None) -> Basis:
    """Each node takes its cheapest set. `cuts` must start with the nodes' own rows."""
    size = choices.size
    if cuts is None:
        cuts = Cuts(pack(np.eye(size, dtype=bool)), np.zeros(size, np.int64))
    return Basis(cuts, np.arange(len(cuts.least)) < size, choices.first[:-1])


class Relaxation:
    """`bound` is proved for every network of live columns."""

    _tableau: Tableau  # Over the working set.
    _all: Tableau  # The same rows over all columns, for pricing alone.
    _is_shifted: bool  # Whether some reduced costs were raised to zero.

    def __init__(self, choices: Choices, basis: Basis, stop_flag: Longs) -> None:
        self.choices, self._stop_flag = choices, stop_flag
        self.bound = self.objective = -np.inf
        self._earlier_work = 0
        self._load(basis, 0, choices.cost.copy())
        self._price(np.inf)
        self._focus()

    @property
    def rows(self) -> int:
        return int(self._tableau.counts[ROWS])

    @property
    def work(self) -> int:
        return self._earlier_work + int(self._tableau.counts[WORK])

    @property
    def alive(self) -> Flags:
        return self._all.cost < np.inf

    @property
    def multipliers(self) -> Floats:
        return self._tableau.reduced[len(self._tableau.cost) :][: self.rows]

    @property
    def _extra(self) -> Floats:
        """What each column would add to the bound, as of the last pricing."""
        return self._all.combined[: len(self._all.cost)]

    def charge(self, work: int) -> None:
        self._earlier_work += work

    def solve(self, cutoff: float, tolerance: float) -> None:
        """Raise the bound until pricing could add only `tolerance` times the gap, and rule out
        the columns that cannot be in a network below `cutoff`."""
        limit = cutoff
        for _ in range(_MOST_PRICINGS):
            if self._iterate(limit + 1e-8) and self._is_shifted:
                simplex.reprice(self._tableau, -np.inf)
                simplex.revalue(self._tableau, _JITTER)
                self._is_shifted = not self._iterate(limit, is_dual=False)
                simplex.revalue(self._tableau, 0.0)
                self._iterate(limit + 1e-8)
            proved = self._price(cutoff)
            if self.bound >= cutoff or self._stop_flag[0]:
                return
            gap = min(cutoff - self.objective, self.objective)
            if gap >= 0 and proved >= self.objective - tolerance * gap - 1e-8:
                return
            self._focus()
            limit = 10 * cutoff + 1

    def probe(self, columns: Flags, cutoff: float, most_steps: int) -> float:
        """About what the objective would be without these columns.

        It is infinite only if no network below `cutoff` would be left.
        """
        tableau, rows, before = self._tableau, self.rows, (self.bound, self.objective)
        by_place = (tableau.basic, tableau.value, tableau.norm, tableau.inverse[:, :rows])
        changing = [self._all.cost, tableau.cost, tableau.reduced, *(a[:rows] for a in by_place)]
        saved = [array.copy() for array in changing]
        self.rule_out(columns)
        self._iterate(cutoff + 1e-8, most_steps=most_steps)
        estimate = min(self.objective, cutoff)
        if estimate == cutoff and self._price(cutoff) >= cutoff:
            estimate = np.inf
        for array, copy in zip(changing, saved, strict=True):
            array[...] = copy
        self.bound, self.objective = before
        self._earlier_work += _CALL_WORK + rows**2 // 2 + len(columns)
        return estimate

    def support(self) -> Support:
        basic, value = self._tableau.basic[: self.rows], self._tableau.value[: self.rows]
        weighted = (basic < len(self._tableau.cost)) & (value > simplex.FEASIBLE)
        return support_of(self._tableau.choices, basic[weighted], value[weighted])

    def network(self) -> Longs:
        """The columns that have most of their node's weight."""
        basic, value = self._tableau.basic[: self.rows], self._tableau.value[: self.rows]
        chosen = basic[(basic < len(self._tableau.cost)) & (value > 0.5)]
        return np.sort(self._tableau.choices.origin[chosen]).astype(np.int64)

    def add(self, cuts: Cuts) -> None:
        if self.rows + len(cuts.least) >= len(self._tableau.basic):
            self._earlier_work = self.work
            self._load(self.basis(), len(cuts.least), self._all.cost)
            self._price(np.inf)
            self._focus()
        add_rows(self._tableau, cuts)

    def drop_loose_rows(self, least_slack: float) -> None:
        drop_rows(self._tableau, least_slack)

    def rule_out(self, columns: Flags) -> None:
        tableau = self._tableau
        self._all.cost[columns] = np.inf
        working = np.flatnonzero(columns[tableau.choices.origin])
        tableau.cost[working] = tableau.reduced[working] = np.inf

    def basis(self) -> Basis:
        basic, columns = self._tableau.basic[: self.rows], len(self._tableau.cost)
        binding = np.ones(self.rows, np.bool_)
        binding[basic[basic >= columns] - columns] = False
        origins = self._tableau.choices.origin[basic[basic < columns]].astype(np.int64)
        return Basis(self._tableau.cuts.pick(slice(self.rows)), binding, origins)

    def _iterate(self, cutoff: float, *, is_dual: bool = True, most_steps: int = 0) -> bool:
        steps = most_steps or 20 * self.rows
        solved, self.objective = simplex.iterate(
            self._tableau, is_dual, cutoff, steps, self._stop_flag
        )
        self._earlier_work += _CALL_WORK
        return solved

    def _price(self, cutoff: float) -> float:
        proved = simplex.appraise(self._all, self.multipliers)
        self.bound = max(self.bound, proved)
        if proved < cutoff < np.inf:
            self.rule_out(self._extra >= cutoff - proved)
        return proved

    def _focus(self) -> None:
        """Make the working set the basis and the columns that would add least to the bound."""
        old, extra = self._tableau, self._extra
        most = _COLUMNS_A_ROW * max(self.rows, 2 * self.choices.size)
        bar = np.partition(extra, most)[most] if most < len(extra) else np.inf
        wanted = (extra <= bar) & self.alive
        basic = old.basic[: self.rows]
        is_column = basic < len(old.cost)
        origins = old.choices.origin[basic[is_column]]
        wanted[origins] = True
        self._tableau = new = with_columns(old, self.choices.take(np.flatnonzero(wanted)))
        real = np.flatnonzero(new.choices.real)
        new.cost[real] = self._all.cost[new.choices.origin[real]]
        basic += len(new.cost) - len(old.cost)
        basic[is_column] = real[np.searchsorted(new.choices.origin[real], origins)]
        simplex.reprice(new, 0.0)
        self._is_shifted = True
        self._earlier_work += 5 * _CALL_WORK + 5 * len(extra)

    def _load(self, basis: Basis, more_rows: int, cost: Floats) -> None:
        rows = len(basis.binding) + more_rows
        # An odd number of cache lines keeps the inverse's columns apart in the cache.
        capacity = (rows + rows // 2 + 64) // 16 * 16 + 8
        self._tableau = new_tableau(self.choices.take(np.sort(basis.columns)), capacity)
        self._all = with_columns(self._tableau, self.choices)._replace(cost=cost)
        add_rows(self._tableau, basis.cuts)
        simplex.install(self._tableau, np.flatnonzero(self._tableau.choices.real), basis.binding)
        simplex.reprice(self._tableau, 0.0)
        self._earlier_work += 5 * _CALL_WORK
