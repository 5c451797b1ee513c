"""A complete table of one kind, as the arrays that kernels take."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from dagsmith.data.table import Column, Table
from dagsmith.data.wording import listed, quoted
from dagsmith.runtime.errors import InputError

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class Matrix:
    """The variables of a table, sorted by name so that the order of its columns cannot matter.

    `values` is C-contiguous and indexed `[variable, row]`: int32 codes if the kind is discrete,
    float64 if it is continuous. `arities` is int32, and zero for continuous variables.
    """

    names: tuple[str, ...]
    kind: Literal["discrete", "continuous"]
    values: NDArray[Any]
    arities: NDArray[np.int32]
    _derived: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    def derived(self, derive: Callable[["Matrix"], Value]) -> Value:
        """What a function makes of the matrix, made once for all the scores and tests on it."""
        if derive not in self._derived:
            self._derived[derive] = derive(self)
        return self._derived[derive]


def to_matrix(table: Table) -> Matrix:
    """The matrix of a table. Raises `InputError` if it is mixed, has holes or has no variable."""
    if not table.variables:
        raise InputError("; ".join(["the table has no column to learn from", *table.notes]))
    if faults := _mixed_kinds(table.variables) + _missing_cells(table.variables):
        raise InputError("\n".join(faults))
    variables = sorted(table.variables, key=lambda column: column.name)
    discrete = variables[0].kind == "discrete"
    return Matrix(
        names=tuple(column.name for column in variables),
        kind="discrete" if discrete else "continuous",
        values=np.array([column.values for column in variables], np.int32 if discrete else float),
        arities=np.array([len(column.states) for column in variables], np.int32),
    )


def _mixed_kinds(variables: Sequence[Column]) -> list[str]:
    discrete = [column.name for column in variables if column.kind == "discrete"]
    continuous = [column.name for column in variables if column.kind == "continuous"]
    if not (discrete and continuous):
        return []
    return [
        f"the table mixes discrete columns ({quoted(discrete)}) and continuous columns "
        f"({quoted(continuous)}), which is not supported: give them one kind with "
        "--discrete NAME, --continuous NAME or --all-discrete "
        "(discrete=, continuous= or all_discrete= in Python)"
    ]


def _missing_cells(variables: Sequence[Column]) -> list[str]:
    holes = [f"{column.missing:,} in {column.name!r}" for column in variables if column.missing]
    if not holes:
        return []
    return [
        f"the table has missing cells ({listed(holes)}), which is not supported: "
        "fill them in, or remove their rows or columns"
    ]
