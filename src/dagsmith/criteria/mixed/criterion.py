"""A penalised likelihood bound to a mixed table."""

from dataclasses import replace

import numpy as np

from dagsmith.criteria.correlation import relations_among_numbers
from dagsmith.criteria.criterion import Criterion
from dagsmith.criteria.discrete.counting import Formula
from dagsmith.criteria.discrete.criterion import DiscreteCriterion
from dagsmith.criteria.mixed.grouping import new_grouping, standardise
from dagsmith.criteria.mixed.regressions import new_regressions
from dagsmith.criteria.mixed.scoring import MixedScorer
from dagsmith.data.matrix import Matrix


class MixedCriterion(Criterion):
    def __init__(self, matrix: Matrix, formula: Formula) -> None:
        super().__init__(len(matrix.names), relations_among_numbers(matrix))
        self._cells = matrix.derived(standardise)
        arities = np.maximum(matrix.arities, 1)
        codes = replace(matrix, kind="discrete", values=self._cells.codes, arities=arities)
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
