"""The largest tables that are read."""

from dagsmith.runtime.errors import InputError

MAX_ROWS = 50_000_000
MAX_COLUMNS = 100_000
MAX_CELLS = 1_000_000_000
MAX_STATES = 10_000
MAX_LINE_BYTES = 2**24
MAX_WORKBOOK_CELLS = 30_000_000


def check_shape(rows: int, columns: int) -> None:
    """Refuse a table that has reached a size beyond the limits."""
    for count, limit, what in (
        (columns, MAX_COLUMNS, "columns"),
        (rows, MAX_ROWS, "rows"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(f"the table has more than the limit of {limit:,} {what}")


def check_states(name: str, count: int) -> None:
    if count > MAX_STATES:
        raise InputError(
            f"column {name!r} has {count:,} states, more than the limit of {MAX_STATES:,}: "
            "group its values, or leave it out with --ignore"
        )
