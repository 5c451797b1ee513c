"""A table whose columns have been given a kind and turned into numbers."""

from dataclasses import dataclass
from typing import Any, Literal

from numpy.typing import NDArray

Kind = Literal["discrete", "continuous", "ignored"]


@dataclass(frozen=True, eq=False)
class Column:
    """One column, as the algorithms see it.

    A discrete column's `values` are signed integers that index `states`, with -1 for a missing
    cell; the order of the states does not depend on the order of the rows. A continuous column's
    are float64, with NaN for a missing cell. An ignored column has none.
    """

    name: str
    kind: Kind
    values: NDArray[Any]
    states: tuple[str, ...] = ()
    missing: int = 0


@dataclass(frozen=True, eq=False)
class Table:
    """Typed columns in the order of the source, and what a user should know of their reading."""

    columns: tuple[Column, ...]
    rows: int
    notes: tuple[str, ...] = ()

    @property
    def variables(self) -> tuple[Column, ...]:
        """The columns that become nodes."""
        return tuple(column for column in self.columns if column.kind != "ignored")
