"""Turning delimited text as people save it into rows of one width, each with its line number.

Polars pads short rows in silence and knows no line numbers, so the shape is checked here first.
"""

import csv
from collections.abc import Iterator, Sequence

from dagsmith.data.arities import without_counts
from dagsmith.data.layout import OPENING_LINES, SPACES, find_layout, reach, title_notes
from dagsmith.data.limits import check_shape
from dagsmith.data.lines import Lines
from dagsmith.data.regular import count_regular_rows
from dagsmith.data.wording import counted
from dagsmith.runtime.errors import InputError


class Records:
    """The rows in blocks of `text`, without titles, empty rows and trailing separators."""

    def __init__(self, text: Iterator[bytes], header: bool, is_dat: bool) -> None:
        self._lines = lines = Lines(text)
        opening, self.preamble = without_counts(lines.take(OPENING_LINES), is_dat)
        header = header and self.preamble.has_names
        layout = find_layout(opening, header)
        self.separator = layout.separator
        lines.put_back(opening[layout.preamble :])
        start = next((entry for entry in lines if entry[1].strip()), None)
        if start is None:
            raise InputError("it is empty, with 0 rows")
        self._first_line = start[0]
        self._first = _split_cells(*start, lines, self.separator)
        self.width = len(self._first)
        self._needed = reach(self._first)
        check_shape(0, self.width)
        self.names = self._first if header else None
        self.notes = title_notes(opening[: layout.preamble], f"line {start[0]}")
        if self.separator == SPACES:
            self.notes += ("the columns were taken to be separated by spaces",)

    def blocks(self) -> Iterator[tuple[bytes, Sequence[int]]]:
        """Strict UTF-8 CSV with `width` cells in every row, and the line of each row."""
        waiting = b"" if self.names else self._spell(self._first_line, self._first).encode()
        first = [self._first_line] if waiting else []
        while block := self._lines.next_block():
            count = count_regular_rows(block, self.separator, self.width)
            block, numbers = (block, self._lines.skip(count)) if count else self._tidy(block)
            if numbers:
                yield waiting + block, [*first, *numbers] if first else numbers
                waiting, first = b"", []
        if waiting:
            yield waiting, first

    def _tidy(self, block: bytes) -> tuple[bytes, Sequence[int]]:
        lines, separator = self._lines, self.separator
        blank = separator + " \t\N{NO-BREAK SPACE}"
        last = lines.taken + lines.split(block)
        rows, numbers = [], []
        while lines.taken < last:
            number, line = next(lines)
            if not line.lstrip(blank):
                continue
            if separator == SPACES and '"' not in line:
                line = " ".join(line.split())
            # Most lines are fine as they are, and splitting them here would take most of the time.
            if line and '"' not in line and line.count(separator) == self.width - 1:
                rows.append(line + "\n")
            elif row := self._spell(number, _split_cells(number, line, lines, separator)):
                rows.append(row)
            else:
                continue
            numbers.append(number)
        return "".join(rows).encode(), numbers

    def _spell(self, number: int, cells: list[str]) -> str:
        """A row as strict CSV, or nothing if it is empty."""
        filled = reach(cells)
        if not filled:
            return ""
        if len(cells) < self._needed or filled > self.width:
            raise InputError(
                f"line {number} has {counted(len(cells), 'cell')}, but line {self._first_line} "
                f"has {self.width} (separated by {self.separator!r})"
            )
        cells = cells[: self.width] + [""] * (self.width - len(cells))
        if '"' in "".join(cells):
            cells = [cell.replace('"', '""') for cell in cells]
        return '"' + f'"{self.separator}"'.join(cells) + '"\n'


def _split_cells(number: int, line: str, following: Lines, separator: str) -> list[str]:
    """The cells of the row that starts at `line`, and may run on within quotes."""
    if separator == SPACES and '"' not in line:
        return line.split()
    taken = [line.strip() if separator == SPACES else line]

    def lines() -> Iterator[str]:
        yield taken[0] + "\n"
        for _, further in following:
            taken.append(further)
            yield further + "\n"
        raise csv.Error

    try:
        cells = next(csv.reader(lines(), delimiter=separator, skipinitialspace=True))
        if len(taken) > 1:
            # A stray quote would swallow the rows up to the next one, so be strict here.
            next(csv.reader(taken, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error as error:
        raise InputError(
            f"line {number} has a quote that is never closed, or a cell of more than "
            f"{csv.field_size_limit():,} characters"
        ) from error
    return cells
