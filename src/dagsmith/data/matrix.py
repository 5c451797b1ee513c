"""A table as the arrays that kernels take."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from dagsmith.data.table import Table
from dagsmith.runtime.errors import InputError

_ODD = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, eq=False)
class Matrix:
    """The variables of a table, sorted by name so that the order of its columns cannot matter.

    `values` is C-contiguous and indexed `[variable, row]`: int32 codes if the kind is discrete,
    and otherwise float64. `arities` is int32, and zero for continuous variables. A matrix that is
    not `searched` serves a single graph, which does not repay merging its duplicate rows.
    """

    names: tuple[str, ...]
    kind: Literal["discrete", "continuous", "mixed"]
    values: NDArray[Any]
    arities: NDArray[np.int32]
    has_holes: bool = False
    searched: bool = True
    _derived: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    def derived[Value](self, derive: Callable[[Matrix], Value]) -> Value:
        """What a function makes of the matrix, made once for all the scores and tests on it."""
        if derive not in self._derived:
            self._derived[derive] = derive(self)
        return self._derived[derive]

    def available(self, columns: Sequence[int]) -> Matrix:
        """These columns, in the rows where none of them is missing."""
        values, arities = self.values[columns], self.arities[columns]
        is_known = np.where(arities[:, None] > 0, values >= 0, values == values).all(axis=0)
        names = tuple(self.names[column] for column in columns)
        return Matrix(names, self.kind, values.compress(is_known, axis=1), arities)

    def columns(self) -> dict[str, NDArray[Any]]:
        """As a user's function gets them: state numbers, or floats."""
        return {
            name: column.astype(np.int32, copy=False) if arity else column
            for name, column, arity in zip(self.names, self.values, self.arities, strict=True)
        }


def row_order(matrix: Matrix) -> NDArray[np.intp]:
    """The rows by a hash of their cells, so that sums over them round alike from any source."""
    keys = np.zeros(matrix.values.shape[1], np.uint64)
    for bits in matrix.values.view(f"u{matrix.values.itemsize}"):
        keys ^= bits
        keys ^= keys >> 32
        keys *= _ODD
    return keys.argsort()


def to_matrix(table: Table, searched: bool = True) -> Matrix:
    if not table.variables:
        raise InputError("; ".join(["the table has no column to learn from", *table.notes]))
    variables = sorted(table.variables, key=lambda column: column.name)
    kind: Any = "mixed" if table.is_mixed else variables[0].kind
    return Matrix(
        names=tuple(column.name for column in variables),
        kind=kind,
        values=np.array(
            [each.values for each in variables], np.int32 if kind == "discrete" else float
        ),
        arities=np.array([len(column.states) for column in variables], np.int32),
        has_holes=table.missing > 0,
        searched=searched,
    )
