"""Reading CSV and other delimited text into columns, with Polars."""

import csv
import io
from array import array
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import BinaryIO

from dagsmith.data.arities import apply_arities
from dagsmith.data.block_parser import BlockParser
from dagsmith.data.cells import Cells, Sheet
from dagsmith.data.formulas import unguard
from dagsmith.data.header import without_blank_columns
from dagsmith.data.limits import check_shape
from dagsmith.data.marks import Marks
from dagsmith.data.numerals import FEW_NUMBERS, Notation, read_numerals
from dagsmith.data.records import Records
from dagsmith.data.rule_row import without_rule_row
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.files import text_blocks

_FEWEST_SAMPLED_ROWS, _SAMPLED_CELLS = 40, 100_000


def read_delimited(
    file: BinaryIO, header: bool, keep_text: Callable[[str], bool], marks: Marks, is_dat: bool
) -> Sheet:
    """The cells of a file. Columns whose name passes `keep_text` are never turned into floats."""

    def from_start() -> Records:
        file.seek(0)
        return Records(text_blocks(file), header, is_dat)

    size = file.seek(0, io.SEEK_END)
    records = from_start()
    try:
        found, lines = _parse(records, size, keep_text, marks)
    except csv.Error as error:
        raise InputError(str(error)) from error
    if with_words := [at for at in range(records.width) if lines and at not in found]:
        parser = BlockParser(records.separator, records.width, with_words, {})
        for block, numbers in from_start().blocks():
            parser.add(block, len(numbers))
        found |= parser.finish()
    sheet = Sheet(
        records.names and [unguard(name) for name in records.names],
        [found[at] for at in sorted(found)],
        len(lines),
        lines,
        decimal_comma=records.separator == ";",
        notes=records.notes,
    )
    return apply_arities(without_rule_row(without_blank_columns(sheet)), records.preamble, is_dat)


def _parse(
    records: Records, size: int, keep_text: Callable[[str], bool], marks: Marks
) -> tuple[dict[int, Cells], Sequence[int]]:
    """The columns, but for those that began as numbers and were none; and each row's line."""
    given = records.names or [""] * records.width
    names = [name.strip() or f"V{at}" for at, name in enumerate(given, start=1)]
    lines, parser = array("q"), None
    for block, numbers in _one_ahead(records.blocks()):
        lines.extend(numbers)
        check_shape(len(lines), records.width)
        if parser is None:
            measured = {
                at: (notation, marks.of(names[at]))
                for at, notation in _likely_measurements(block, records)
                if not keep_text(names[at])
            }
            labelled = [at for at in range(records.width) if at not in measured]
            rows = int(len(numbers) * max(1, 1.05 * size / len(block)))
            parser = BlockParser(records.separator, records.width, labelled, measured, rows)
        parser.add(block, len(numbers))
    return parser.finish() if parser else {}, lines


def _one_ahead[Item](items: Iterator[Item]) -> Iterator[Item]:
    """Makes the next item on another thread, since Polars alone leaves a core idle in between."""
    with ThreadPoolExecutor(1, "dagsmith") as helper:
        coming = helper.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = helper.submit(next, items, None)
            yield item


def _likely_measurements(block: bytes, records: Records) -> Iterator[tuple[int, Notation]]:
    """The columns that start with many distinct numbers, and how those are written.

    Such a column is parsed straight to floats if it can be. That is only a short cut: the kind
    of a column depends on all its rows.
    """
    text = io.TextIOWrapper(io.BytesIO(block), "utf-8", newline="")
    count = max(_FEWEST_SAMPLED_ROWS, _SAMPLED_CELLS // records.width)
    rows = islice(csv.reader(text, delimiter=records.separator), count)
    for at, cells in enumerate(zip(*rows, strict=True)):
        distinct = dict.fromkeys(cells)
        if len(distinct) > 2 * FEW_NUMBERS:
            numerals = read_numerals([cell.strip() for cell in islice(distinct, FEW_NUMBERS)])
            if numerals.plain.count(None) < FEW_NUMBERS / 2:
                yield at, numerals.notation
