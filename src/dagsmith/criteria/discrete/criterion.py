"""A discrete score bound to its data."""

import math

import numpy as np

from dagsmith.criteria.criterion import Criterion
from dagsmith.criteria.discrete.census import Census, new_census
from dagsmith.criteria.discrete.counting import LOADED, CountingScorer, Formula
from dagsmith.criteria.discrete.partition import new_partition
from dagsmith.criteria.discrete.rows import MOST_PACKED_STATES, pack_rows
from dagsmith.criteria.discrete.sparse import SparseScorer
from dagsmith.criteria.discrete.terms import likelihood_table, new_terms
from dagsmith.criteria.discrete.tiles import new_tiles
from dagsmith.criteria.scorer import local_score
from dagsmith.data.matrix import Matrix
from dagsmith.runtime.lanes import LANES

_TELLING_COLUMNS = 32


class DiscreteCriterion(Criterion):
    def __init__(self, matrix: Matrix, formula: Formula) -> None:
        super().__init__(len(matrix.names))
        self.formula = Formula(*map(float, formula))
        self.arities = matrix.arities
        self._row_count = matrix.values.shape[1]
        self._rows = matrix.derived(pack_rows)
        is_likelihood = formula.per_cell == formula.shared == 0
        self._table = likelihood_table(self._row_count) if is_likelihood else None
        self.best_fit = np.zeros(self.size)

    def new_scorer(self) -> CountingScorer:
        slots = len(self._rows.occupied) * 64
        return CountingScorer(
            formula=self.formula,
            rows=self._rows,
            partition=new_partition(self._rows),
            tiles=new_tiles(self._rows),
            terms=new_terms(self._row_count, self._table),
            loaded=np.zeros(1, LOADED),
            mixed_groups=np.empty(slots, np.int64),
            mixed_weight=np.empty(slots, np.int64),
            margins=np.zeros(MOST_PACKED_STATES * LANES, np.int64),
            lane_sums=np.zeros(2 * LANES),
            entropy=np.zeros(self.size),
            best_fit=self.best_fit,
        )

    @property
    def family_cost(self) -> float:
        slots = len(self._rows.occupied) * 64
        arity = np.minimum(self._rows.arity, MOST_PACKED_STATES).mean()
        cells = min(arity**4, slots)
        entries = min(cells * slots / 64, slots)
        return float(0.4 * cells * arity + 0.06 * entries * arity)

    def listing_cost(self, limit: int) -> float:
        slots, parents = len(self._rows.occupied) * 64, min(limit, self.size // 2)
        arity = np.minimum(self._rows.arity, MOST_PACKED_STATES).mean()
        cells = min(arity ** min(parents + 1, 30), slots / 2)
        one_pass = 25 * cells + 3 * arity * min(cells * slots / 64, slots)
        return float(60 + one_pass * (parents + 1) / (self.size - parents))

    @property
    def is_by_sets(self) -> bool:
        """Whether a census can score families: it knows only BDeu and plain penalties."""
        return not (self.formula.per_cell or self.formula.is_sparse or self.formula.regret_rows)

    @property
    def empty_total(self) -> float:
        rows, prior = self._row_count, self.formula.shared
        return math.lgamma(rows + prior) - math.lgamma(prior) if prior else rows * math.log(rows)

    def new_census(self) -> Census:
        return new_census(self._rows, new_terms(self._row_count, self._table), self.formula.shared)

    def tighten_ceilings(self, child: int) -> None:
        if self._table is None:
            return
        others = [node for node in range(self.size) if node != child]
        # A few columns usually tell all rows apart, and then the rest cannot fit better.
        for parents in (others[:_TELLING_COLUMNS], others):
            local_score(self, child, parents)
            if (fit := self.scorers.get().loaded[0]["fit"]) == 0:
                break
        self.best_fit[child] = fit


class SparseCriterion(Criterion):
    def __init__(self, matrix: Matrix, formula: Formula) -> None:
        super().__init__(len(matrix.names))
        self._counting = DiscreteCriterion(matrix, formula._replace(is_sparse=1.0))

    def new_scorer(self) -> SparseScorer:
        parents, columns = np.zeros((2, self.size), np.int32)
        state = np.zeros(3, np.int64)
        return SparseScorer(self._counting.new_scorer(), parents, columns, state, np.zeros(1))

    @property
    def family_cost(self) -> float:
        return 500 + 30 * self._counting.family_cost
