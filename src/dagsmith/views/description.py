"""How a table was read, without its cells."""

from dataclasses import dataclass
from typing import Self

from dagsmith.data.table import Kind, Table
from dagsmith.data.wording import counted
from dagsmith.views.layout import aligned

_STATES_SHOWN = 8


@dataclass(frozen=True)
class ColumnDescription:
    name: str
    kind: Kind
    states: tuple[str, ...]
    missing: int


@dataclass(frozen=True)
class Description:
    """`print` shows it as a table."""

    rows: int
    columns: tuple[ColumnDescription, ...]
    notes: tuple[str, ...]

    @classmethod
    def of(cls, table: Table) -> Self:
        columns = (
            ColumnDescription(column.name, column.kind, column.states, column.missing)
            for column in table.columns
        )
        return cls(table.rows, tuple(columns), table.notes)

    def __str__(self) -> str:
        size = f"{counted(self.rows, 'row')}, {counted(len(self.columns), 'column')}"
        cells = [
            (column.name, column.kind, f"{column.missing:,}", _spell_states(column.states))
            for column in self.columns
        ]
        return f"{size}\n\n{aligned([('Column', 'Kind', 'Missing', 'States'), *cells])}"


def _spell_states(states: tuple[str, ...]) -> str:
    listed = ", ".join(repr(state) if "," in state else state for state in states[:_STATES_SHOWN])
    return listed if len(states) <= _STATES_SHOWN else f"{listed}, ... ({len(states):,} in all)"
