"""A table whose columns have been given a kind and turned into numbers."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
lazy import polars as pl

from dagsmith.data.bins import Bins
from dagsmith.graph.graph import Graph
from dagsmith.runtime.errors import InputError, unknown_name
from dagsmith.runtime.extras import optional_module
from dagsmith.runtime.packing import pack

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
    bins: Bins | None = None
    """How numbers became the states, if they did."""

    @property
    def is_missing(self) -> NDArray[np.bool_]:
        return self.values < 0 if self.states else np.isnan(self.values)

    @cached_property
    def mean(self) -> float:
        return float((np.nanmean if self.missing else np.mean)(self.values))

    @cached_property
    def planes(self) -> NDArray[np.uint64]:
        """For each state, the rows that have it, as a bit set."""
        planes = [pack(self.values == state) for state in range(len(self.states))]
        return np.array(planes).view(np.uint64)

    def with_values(self, values: NDArray[Any]) -> Column:
        column = replace(self, values=values)
        return replace(column, missing=int(np.count_nonzero(column.is_missing)))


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

    @property
    def is_mixed(self) -> bool:
        return len({column.kind for column in self.variables}) > 1

    @property
    def missing(self) -> int:
        """How many cells of the variables are."""
        return sum(column.missing for column in self.variables)

    @property
    def is_incomplete(self) -> NDArray[np.bool_]:
        """By row."""
        flags = np.zeros(self.rows, np.bool_)
        for column in self.variables:
            flags |= column.is_missing if column.missing else False
        return flags

    def complete_rows(self) -> Table:
        if not self.missing:
            return self
        kept = np.flatnonzero(~self.is_incomplete)
        if len(kept) < 2:
            raise InputError(f"dropping incomplete rows leaves {len(kept)} of {self.rows:,} rows")
        note = f"{self.rows - len(kept):,} of {self.rows:,} rows lack a cell, and were dropped"
        return replace(self.take(kept), notes=(*self.notes, note))

    @property
    def bins(self) -> dict[str, Bins]:
        return {column.name: column.bins for column in self.columns if column.bins}

    def __getitem__(self, name: str) -> Column:
        if name not in self._by_name:
            raise unknown_name("column", name, self._by_name)
        return self._by_name[name]

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def to_polars(self) -> Any:
        """The variables as a frame, with states as an Enum."""

        def series(column: Column) -> pl.Series:
            if not column.states:
                return pl.Series(column.name, column.values, nan_to_null=True)
            # A missing cell's code of -1 picks the last entry.
            labels = pl.Series(column.name, [*column.states, None], pl.Enum(column.states))
            return labels.gather(column.values)

        return pl.DataFrame([series(column) for column in self.variables])

    def to_pandas(self) -> Any:
        """The variables as a frame, with states as categories. This needs pandas."""
        pandas = optional_module("pandas")
        kind = cache(pandas.CategoricalDtype)
        columns = {
            each.name: pandas.Categorical.from_codes(
                each.values, dtype=kind(each.states), validate=False
            )
            if each.states
            else each.values
            for each in self.variables
        }
        return pandas.DataFrame(columns)

    def in_canonical_order(self) -> Table:
        """Sorted, so that random choices of rows do not depend on the order of the source."""
        by_name = sorted(self.variables, key=lambda column: column.name)
        return self.take(np.lexsort([each.values for each in by_name])) if by_name else self

    def take(self, rows: NDArray[Any]) -> Table:
        """The rows of these numbers. Every column keeps its kind and states."""
        columns = (
            each if each.kind == "ignored" else each.with_values(each.values.take(rows))
            for each in self.columns
        )
        return Table(tuple(columns), len(rows), self.notes)

    def check_names(self, names: Iterable[str]) -> None:
        """Refuse a name that is no variable."""
        for name in names:
            if name not in self._by_name:
                raise unknown_name("variable", name, [each.name for each in self.variables])
            if self[name].kind == "ignored":
                raise left_out(name)

    def check_graph(self, graph: Graph) -> None:
        """A graph may name a column that is left out, as long as no arc touches it."""
        ignored = {column.name for column in self.columns if column.kind == "ignored"}
        ignored.difference_update(name for arc in graph.arcs for name in arc)
        self.check_names(node for node in graph.nodes if node not in ignored)


def left_out(name: str) -> InputError:
    return InputError(f"column {name!r} is left out of the network; describe says why")
