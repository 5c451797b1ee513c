"""From a family's statistics to its parameters."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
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

    def estimate(
        self, families: Sequence[Family], statistics: Iterable[Floats] | None = None
    ) -> list[Estimate]:
        """By default, from the rows in which each family is whole."""
        found: dict[str, Estimate] = {}
        by_width = defaultdict(list)
        for family, sums in zip(
            families, statistics or map(Family.statistics, families), strict=True
        ):
            if family.child.states:
                found[family.child.name] = Estimate(self._table(family, sums))
            else:
                by_width[len(family.continuous)].append((family, sums))
        for alike in by_width.values():
            found |= {each.node.name: each for each in self._regressions(*zip(*alike, strict=True))}
        return [found[family.child.name] for family in families]

    def _table(self, family: Family, counts: Floats) -> DiscreteNode:
        unseen = _where(counts.sum(axis=1) < _NO_ROWS)
        table = counts + (self.method == "bayes") * (self.iss or 1.0) / counts.size
        table[unseen] = 1.0
        table /= table.sum(axis=1, keepdims=True)
        child, parents = family.child, tuple(parent.name for parent in family.discrete)
        return DiscreteNode(child.name, child.states, parents, table, child.bins, unseen)

    def _regressions(
        self, families: Sequence[Family], statistics: Sequence[Floats]
    ) -> Iterator[Estimate]:
        """Of families with equally many continuous parents, whose configurations are stacked."""
        sums, width = np.concatenate(statistics), len(families[0].continuous) + 1
        counts = [len(each) for each in statistics]
        starts, owners = np.cumsum([0, *counts[:-1]]), np.repeat(np.arange(len(counts)), counts)
        rows, totals = sums[:, 0, 0].copy(), np.add.reduceat(sums, starts)
        floors = VARIANCE_FLOOR * np.array([*map(_spread, families, totals, strict=True)])[owners]
        is_scarce = rows < width + 0.5
        sums[is_scarce] = totals[owners[is_scarce]]
        coefficients, squares = _least_squares(sums)
        divisors = np.maximum(sums[:, 0, 0] - width * (self.method == "bayes"), 1.0)
        variances = squares / divisors
        # A group that is fitted exactly gets one imaginary row with the variance of the others.
        if (is_flat := variances <= floors).any():
            pooled, freedom = np.add.reduceat(
                [squares, divisors] * ~(is_flat | is_scarce), starts, 1
            )
            usual = (pooled / np.maximum(freedom, 1.0))[owners]
            variances[is_flat] = (usual / (divisors + 1))[is_flat]
        variances = np.maximum(variances, floors)
        centres = np.array([family.centres for family in families])[owners]
        coefficients[:, 0] += centres[:, -1] - np.vecdot(coefficients[:, 1:], centres[:, :-1])
        is_unseen = rows < _NO_ROWS
        is_pooled = is_scarce & ~is_unseen
        for family, start, count in zip(families, starts.tolist(), counts, strict=True):
            own = slice(start, start + count)
            node = GaussianNode(
                family.child.name,
                tuple(parent.name for parent in family.continuous),
                coefficients[own],
                variances[own],
                tuple(parent.name for parent in family.discrete),
                _where(is_unseen[own]),
            )
            yield Estimate(node, _where(is_pooled[own]), _where(is_flat[own]))


def _spread(family: Family, total: Floats) -> float:
    """The child's variance. If no row has the whole family, `total` is set to hold only that."""
    values = family.child.values
    is_whole = total[0, 0] == len(values) and not family.child.missing
    spread = total[-1, -1] / len(values) if is_whole else np.nanvar(values)
    if total[0, 0] < _NO_ROWS:
        total[0, 0], total[-1, -1] = 1.0, spread
    return spread


def _least_squares(sums: Floats) -> tuple[Floats, Floats]:
    """By configuration: the intercept and slopes, and the residual sum of squares."""
    means = sums[:, 0, 1:] / sums[:, :1, 0]
    centred = sums[:, 1:, 1:] - means[:, :, None] * sums[:, None, 0, 1:]
    # In the parents' own scales, so that units do not decide which of them count as collinear.
    spreads = np.diagonal(centred, axis1=1, axis2=2)[:, :-1]
    varies = spreads > VARIANCE_FLOOR * np.diagonal(sums, axis1=1, axis2=2)[:, 1:-1]
    scales = varies / np.sqrt(np.where(varies, spreads, 1.0))
    correlations = centred[:, :-1, :-1] * scales[:, :, None] * scales[:, None, :]
    inverses = correlations  # A lone parent's is 1 or 0, and so its own.
    if correlations.shape[1] > 1:
        inverses = np.linalg.pinv(correlations, VARIANCE_FLOOR, hermitian=True)
    slopes = scales * np.einsum("cij,cj->ci", inverses, centred[:, :-1, -1] * scales)
    squares = centred[:, -1, -1] - (slopes * centred[:, :-1, -1]).sum(axis=1)
    intercepts = means[:, -1] - (slopes * means[:, :-1]).sum(axis=1)
    return np.column_stack([intercepts, slopes]), np.maximum(squares, 0.0)


def _where(flags: np.ndarray) -> Longs:
    return flags.nonzero()[0]
