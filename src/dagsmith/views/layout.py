"""Plain text in columns."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len

from dagsmith.data.wording import counted
from dagsmith.formats.text import printable


def aligned(rows: Iterable[Sequence[str]]) -> str:
    """The rows as lines whose columns line up, with nothing in them that a terminal would obey."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    padded = (
        (cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        for row in cells
    )
    return "\n".join("  ".join(row).rstrip() for row in padded)


def section(heading: str, rows: Sequence[Sequence[str]]) -> str:
    return f"{printable(heading)}\n{aligned(('', *row) for row in rows)}" if rows else ""


def limit_on_parents(max_parents: int | None) -> str:
    return "" if max_parents is None else f", at most {counted(max_parents, 'parent')} a node"
