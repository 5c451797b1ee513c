"""From a family's statistics to its parameters."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dagsmith.criteria.correlation import VARIANCE_FLOOR
from dagsmith.network.families import Family
from dagsmith.network.nodes import DiscreteNode, GaussianNode, Node
from dagsmith.runtime.arrays import Floats, Longs
from dagsmith.runtime.errors import InputError, check_amount, unknown_name

METHODS = ("bayes", "mle")
# Expected counts are never quite zero.
_NO_ROWS = 1e-9


class Estimate(NamedTuple):
    """A node, and the configurations in which a regression had to borrow from the others."""

    node: Node
    pooled: Iterable[int] = ()
    flat: Iterable[int] = ()


@dataclass(frozen=True)
class Estimator:
    """`bayes` spreads `iss` imaginary rows over each table, and gives unbiased variances."""

    method: str = "bayes"
    iss: float | None = None

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise unknown_name("method", self.method, METHODS)
        if self.iss is not None:
            check_amount("the imaginary sample size", self.iss)
            if self.method == "mle":
                raise InputError("iss is a setting of the method bayes")

    def estimate(self, family: Family, statistics: Floats) -> Estimate:
        if family.child.states:
            return Estimate(self._table(family, statistics))
        return self._regressions(family, statistics)

    def _table(self, family: Family, counts: Floats) -> DiscreteNode:
        unseen = _where(counts.sum(axis=1) < _NO_ROWS)
        table = counts + (self.method == "bayes") * (self.iss or 1.0) / counts.size
        table[unseen] = 1.0
        table /= table.sum(axis=1, keepdims=True)
        child, parents = family.child, tuple(parent.name for parent in family.discrete)
        return DiscreteNode(child.name, child.states, parents, table, child.bins, unseen)

    def _regressions(self, family: Family, sums: Floats) -> Estimate:
        rows, width = sums[:, 0, 0], len(family.continuous) + 1
        total = sums.sum(axis=0, keepdims=True)
        values = family.child.values
        is_whole = rows.sum() == len(values) and not family.child.missing
        spread = total[0, -1, -1] / len(values) if is_whole else np.nanvar(values)
        if rows.sum() < _NO_ROWS:  # No row has the whole family, so only the child's own spread.
            total[0, 0, 0], total[0, -1, -1] = 1.0, spread
        floor = VARIANCE_FLOOR * spread
        is_scarce = rows < width + 0.5
        sums = np.where(is_scarce[:, None, None], total, sums)
        coefficients, squares = _least_squares(sums)
        divisors = np.maximum(sums[:, 0, 0] - width * (self.method == "bayes"), 1.0)
        variances = squares / divisors
        # A group that is fitted exactly gets one imaginary row with the variance of the others.
        is_flat = variances <= floor
        if (is_sound := ~is_flat & ~is_scarce).any():
            usual = squares[is_sound].sum() / divisors[is_sound].sum()
            variances[is_flat] = usual / (divisors[is_flat] + 1)
        *of_parents, of_child = family.centres
        coefficients[:, 0] += of_child - coefficients[:, 1:] @ np.array(of_parents)
        node = GaussianNode(
            family.child.name,
            tuple(parent.name for parent in family.continuous),
            coefficients,
            np.maximum(variances, floor),
            tuple(parent.name for parent in family.discrete),
            _where(rows < _NO_ROWS),
        )
        return Estimate(node, _where(is_scarce & (rows >= _NO_ROWS)), _where(is_flat))


def _least_squares(sums: Floats) -> tuple[Floats, Floats]:
    """By configuration: the intercept and slopes, and the residual sum of squares."""
    means = sums[:, 0, 1:] / sums[:, :1, 0]
    centred = sums[:, 1:, 1:] - means[:, :, None] * sums[:, None, 0, 1:]
    # In the parents' own scales, so that units do not decide which of them count as collinear.
    spreads = np.diagonal(centred, axis1=1, axis2=2)[:, :-1]
    varies = spreads > VARIANCE_FLOOR * np.diagonal(sums, axis1=1, axis2=2)[:, 1:-1]
    scales = varies / np.sqrt(np.where(varies, spreads, 1.0))
    correlations = centred[:, :-1, :-1] * scales[:, :, None] * scales[:, None, :]
    inverses = np.linalg.pinv(correlations, VARIANCE_FLOOR, hermitian=True)
    slopes = scales * np.einsum("cij,cj->ci", inverses, centred[:, :-1, -1] * scales)
    squares = centred[:, -1, -1] - (slopes * centred[:, :-1, -1]).sum(axis=1)
    intercepts = means[:, -1] - (slopes * means[:, :-1]).sum(axis=1)
    return np.column_stack([intercepts, slopes]), np.maximum(squares, 0.0)


def _where(flags: np.ndarray) -> Longs:
    return np.flatnonzero(flags).astype(np.int64)
