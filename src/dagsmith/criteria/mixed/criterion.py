"""A penalised likelihood bound to a mixed table."""

import numpy as np

from dagsmith.criteria.correlation import correlate, relation_notes
from dagsmith.criteria.criterion import Criterion
from dagsmith.criteria.discrete.counting import Formula
from dagsmith.criteria.discrete.criterion import DiscreteCriterion
from dagsmith.criteria.mixed.grouping import new_grouping, standardise
from dagsmith.criteria.mixed.regressions import new_regressions
from dagsmith.criteria.mixed.scoring import MixedScorer
from dagsmith.data.matrix import Matrix


class MixedCriterion(Criterion):
    def __init__(self, matrix: Matrix, formula: Formula) -> None:
        is_continuous = matrix.arities == 0
        names = tuple(np.array(matrix.names, object)[is_continuous])
        numbers = Matrix(names, "continuous", matrix.values[is_continuous], np.zeros(0, np.int32))
        has_rank = matrix.values.shape[1] > len(names)
        super().__init__(
            len(matrix.names), relation_notes(names, correlate(numbers)[0]) if has_rank else ()
        )
        self._cells = matrix.derived(standardise)
        codes = Matrix(matrix.names, "discrete", self._cells.codes, np.maximum(matrix.arities, 1))
        self._counting = DiscreteCriterion(codes, formula)

    def new_scorer(self) -> MixedScorer:
        family, columns = np.zeros((2, self.size + 1), np.int32)
        return MixedScorer(
            self._counting.new_scorer(), self._cells, new_grouping(self._cells), new_regressions(),
            family, columns, np.zeros(3, np.int64), np.zeros(1),
        )  # fmt: skip

    @property
    def family_cost(self) -> float:
        return 200 + 4.0 * self._cells.codes.shape[1] * float(np.mean(self._cells.arity == 0))

    def tighten_ceilings(self, child: int) -> None:
        if self._cells.arity[child]:
            self._counting.tighten_ceilings(child)
