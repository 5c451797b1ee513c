"""Turning delimited text as people save it into rows of one width, each with its line number.

Polars pads short rows in silence and knows no line numbers, so the shape is checked here first.
"""

import csv
import io
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from dagsmith.data.layout import SPACES, find_layout, reach
from dagsmith.data.limits import check_shape
from dagsmith.data.wording import counted
from dagsmith.runtime.errors import InputError

_OPENING_LINES = 100
_SPLIT_AT_ONCE = 2**20
# Parsing a block at a time bounds the memory that the parser needs beside its result.
_PARSED_AT_ONCE = 2**26

NumberedLines = Iterator[tuple[int, str]]


@dataclass(frozen=True, eq=False)
class Records:
    """Each of `blocks` is strict UTF-8 CSV without a header, with `width` cells in every row."""

    names: list[str] | None
    blocks: list[bytes]
    separator: str
    width: int
    lines: Sequence[int]
    notes: tuple[str, ...]


def split_lines(text: str) -> Iterator[str]:
    """The lines of `text`, whichever way they end, without a second copy of it all."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _SPLIT_AT_ONCE) + 1 or len(text)
        block = text[start:end]
        if "\0" in block:
            raise InputError("it holds zero bytes, as binary files and unmarked UTF-16 do")
        if "\r" in block:
            block = block.replace("\r\n", "\n").replace("\r", "\n")
        yield from block.removesuffix("\n").split("\n")
        start = end


def read_records(lines: Iterator[str], header: bool) -> Records:
    """Check and tidy the rows in `lines`, dropping titles, empty rows and trailing separators."""
    opening = list(islice(lines, _OPENING_LINES))
    layout = find_layout(opening, header)
    separator = layout.separator
    numbered: NumberedLines = islice(
        enumerate(chain(opening, lines), start=1), layout.preamble, None
    )
    if separator == SPACES:
        numbered = ((at, line if '"' in line else " ".join(line.split())) for at, line in numbered)
    start = next((entry for entry in numbered if entry[1].strip()), None)
    if start is None:
        raise InputError("it is empty, with 0 rows")
    first = _split_cells(*start, numbered, separator)
    check_shape(0, len(first))
    body = _Body(first, start[0], separator)
    if not header:
        body.add_cells(start[0], first)
    body.add_lines(numbered)
    notes = []
    if title := next((line for line in opening[: layout.preamble] if line.strip(",;|\t ")), ""):
        notes.append(f"the table starts at line {start[0]}, below the title {title[:60]!r}")
    if separator == SPACES:
        notes.append("the columns were taken to be separated by spaces")
    names = first if header else None
    blocks = [block.getvalue() for block in body.blocks]
    return Records(names, blocks, separator, len(first), body.lines, tuple(notes))


class _Body:
    """Gathers rows as wide as the `first`."""

    def __init__(self, first: list[str], first_line: int, separator: str) -> None:
        self.blocks = [io.BytesIO()]
        self.lines = array("q")
        self._width = len(first)
        self._needed = reach(first)
        self._first_line = first_line
        self._separator = separator

    def add_lines(self, numbered: NumberedLines) -> None:
        separator = self._separator
        blank = separator + " \t\N{NO-BREAK SPACE}"
        for number, line in numbered:
            # Most lines are fine as they are, and splitting them here would take most of the time.
            if '"' not in line and line.count(separator) == self._width - 1 and line.lstrip(blank):
                self._add(number, line)
            else:
                self.add_cells(number, _split_cells(number, line, numbered, separator))

    def add_cells(self, number: int, cells: list[str]) -> None:
        filled = reach(cells)
        if not filled:
            return
        if len(cells) < self._needed or filled > self._width:
            raise InputError(
                f"line {number} has {counted(len(cells), 'cell')}, but line {self._first_line} "
                f"has {self._width} (separated by {self._separator!r})"
            )
        cells = cells[: self._width] + [""] * (self._width - len(cells))
        if '"' in "".join(cells):
            cells = [cell.replace('"', '""') for cell in cells]
        self._add(number, '"' + f'"{self._separator}"'.join(cells) + '"')

    def _add(self, number: int, line: str) -> None:
        if self.blocks[-1].tell() > _PARSED_AT_ONCE:
            self.blocks.append(io.BytesIO())
        self.blocks[-1].write(f"{line}\n".encode())
        self.lines.append(number)
        if len(self.lines) % 1024 == 0:
            check_shape(len(self.lines), self._width)


def _split_cells(number: int, line: str, following: NumberedLines, separator: str) -> list[str]:
    """The cells of the row that starts at `line`, and may run on within quotes."""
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
