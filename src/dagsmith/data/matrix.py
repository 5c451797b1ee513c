"""A table as the arrays that kernels take."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from dagsmith.data.table import Table
from dagsmith.runtime.errors import InputError


@dataclass(frozen=True, eq=False)
class Matrix:
    """The variables of a table, sorted by name so that the order of its columns cannot matter.

    `values` is C-contiguous and indexed `[variable, row]`: int32 codes if the kind is discrete,
    and otherwise float64. `arities` is int32, and zero for continuous variables.
    """

    names: tuple[str, ...]
    kind: Literal["discrete", "continuous", "mixed"]
    values: NDArray[Any]
    arities: NDArray[np.int32]
    has_holes: bool = False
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

    def sorted_rows(self) -> NDArray[Any]:
        """A copy by row and variable, in an order that does not depend on that of the source."""
        rows = np.ascontiguousarray(self.values.T)
        return rows[np.argsort(rows.view(f"V{rows.shape[1] * rows.itemsize}").ravel())]

    def columns(self) -> dict[str, NDArray[Any]]:
        """As a user's function gets them: state numbers, or floats."""
        return {
            name: column.astype(np.int32, copy=False) if arity else column
            for name, column, arity in zip(self.names, self.values, self.arities, strict=True)
        }


def to_matrix(table: Table) -> Matrix:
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
    )
