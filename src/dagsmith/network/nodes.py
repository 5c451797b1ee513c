"""One variable, and its distribution given its parents.

A *configuration* is one state for each discrete parent. Configurations are numbered with the
last parent changing fastest.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dagsmith.data.bins import Bins
from dagsmith.data.cells import code_type
from dagsmith.runtime.arrays import Floats, Longs
from dagsmith.runtime.errors import InputError

MAX_TABLE_ENTRIES = 2**25


def _none() -> Longs:
    return np.empty(0, np.int64)


@dataclass(frozen=True, eq=False)
class DiscreteNode:
    """`table[configuration, state]` is a probability."""

    name: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    table: Floats = field(repr=False)
    bins: Bins | None = None
    """How a number becomes a state, if the states are intervals."""
    unseen: Longs = field(default_factory=_none, repr=False)
    """The configurations that no fitted row had."""

    @property
    def discrete_parents(self) -> tuple[str, ...]:
        return self.parents


@dataclass(frozen=True, eq=False)
class GaussianNode:
    """A linear regression on the continuous parents for each configuration of the discrete ones.

    `coefficients[configuration]` is the intercept and then a slope for each continuous parent.
    `variances[configuration]` is the variance of the residual.
    """

    name: str
    continuous_parents: tuple[str, ...]
    coefficients: Floats = field(repr=False)
    variances: Floats = field(repr=False)
    discrete_parents: tuple[str, ...] = ()
    unseen: Longs = field(default_factory=_none, repr=False)
    """The configurations that no fitted row had."""

    @property
    def parents(self) -> tuple[str, ...]:
        return self.discrete_parents + self.continuous_parents


Node = DiscreteNode | GaussianNode


def count_configurations(name: str, arities: Iterable[int], width: int) -> int:
    """The rows of a node's table with `width` entries in each, unless it is too large to hold."""
    rows = math.prod(arities)
    if rows * width > MAX_TABLE_ENTRIES:
        count = f"{rows:,}" if rows < 10**12 else f"2^{math.log2(rows):.4g}"
        raise InputError(
            f"the table of {name!r} would have {count} rows, one for each configuration of its "
            f"parents, and so pass the limit of {MAX_TABLE_ENTRIES:,} entries: "
            "give it fewer parents"
        )
    return rows


def number_configurations(codes: Sequence[NDArray[Any]], arities: Sequence[int], rows: int) -> Any:
    """Each row's configuration, from a column of states for each parent, in the narrowest type."""
    dtype = code_type(math.prod(arities) + 1)
    numbers = codes[0].astype(dtype) if len(codes) else np.zeros(rows, dtype)
    for column, arity in zip(codes[1:], arities[1:], strict=True):
        numbers *= arity
        np.add(numbers, column, out=numbers, casting="unsafe")
    return numbers
