"""Reading CSV and other delimited text into columns, with Polars."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
import polars as pl

from dagsmith.data.cells import Cells, Labels, Numbers, Sheet
from dagsmith.data.formulas import unguard
from dagsmith.data.kinds import FEW_NUMBERS
from dagsmith.data.numerals import COMMA, POINT, Notation, is_missing_word, read_numerals
from dagsmith.data.records import Records, read_records, split_lines
from dagsmith.data.series import labels_of_frame, new_categorical
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.files import FilePath, read_text

_SAMPLE_ROWS = 40


def read_delimited(path: FilePath, header: bool, keep_text: Callable[[str], bool]) -> Sheet:
    """The cells of a file. Columns whose name passes `keep_text` are never turned into floats."""
    # Only the iterator holds the text, so that it is freed before the cells are parsed.
    lines = split_lines(read_text(path))
    try:
        records = read_records(lines, header)
        columns = _parse(records, keep_text) if records.lines else []
    except (InputError, csv.Error, pl.exceptions.PolarsError) as error:
        raise InputError(f"cannot read {path}: {error}") from error
    names = records.names
    # Trailing separators leave columns with neither a name nor a value.
    while columns and not (names and names[len(columns) - 1].strip()) and _is_blank(columns[-1]):
        columns.pop()
    return Sheet(
        names and [unguard(name) for name in names[: len(columns)]],
        columns,
        len(records.lines),
        records.lines,
        decimal_comma=records.separator == ";",
        notes=records.notes,
    )


def _parse(records: Records, keep_text: Callable[[str], bool]) -> list[Cells]:
    names = records.names or [""] * records.width
    notations = {
        at: notation
        for at, notation in _likely_measurements(records)
        if not keep_text(names[at].strip() or f"V{at + 1}")
    }
    found: dict[int, Cells] = {}
    for notation in (POINT, COMMA):
        if positions := [at for at in notations if notations[at] is notation]:
            found |= _parse_numbers(records, positions, decimal_comma=notation is COMMA)
    if rest := [at for at in range(records.width) if at not in found]:
        dtype = new_categorical()
        parts = [_read(records, block, rest, dtype) for block in records.blocks]
        for at, labels in zip(rest, labels_of_frame(pl.concat(parts)), strict=True):
            found[at] = Labels([unguard(text) for text in labels.texts], labels.codes)
    return [found[at] for at in range(records.width)]


def _likely_measurements(records: Records) -> Iterator[tuple[int, Notation]]:
    """The columns that start with many distinct numbers, and how those are written.

    Such a column is parsed straight to floats if it can be. That is only a short cut: the kind
    of a column depends on all its rows.
    """
    text = io.TextIOWrapper(io.BytesIO(records.blocks[0]), "utf-8", newline="")
    rows = islice(csv.reader(text, delimiter=records.separator), _SAMPLE_ROWS)
    for at, cells in enumerate(zip(*rows, strict=True)):
        distinct = dict.fromkeys(cells)
        if len(distinct) > 2 * FEW_NUMBERS:
            numerals = read_numerals([cell.strip() for cell in islice(distinct, FEW_NUMBERS)])
            if numerals.plain.count(None) < FEW_NUMBERS / 2:
                yield at, numerals.notation


def _parse_numbers(
    records: Records, positions: Sequence[int], decimal_comma: bool
) -> dict[int, Numbers]:
    """Those of the columns at `positions` in which every cell is a number or missing."""
    values = np.empty((len(positions), len(records.lines)))
    with_words = set()
    start = 0
    for block in records.blocks:
        floats = _read(
            records, block, positions, pl.Float64(), decimal_comma=decimal_comma, ignore_errors=True
        )
        values[:, start : start + floats.height] = floats.to_numpy().T
        start += floats.height
        if with_gaps := [int(column.name) for column in floats if column.has_nulls()]:
            for texts in _read(records, block, with_gaps, pl.String()):
                unread = texts.filter(floats[texts.name].is_null()).drop_nulls().unique()
                if not all(not text or is_missing_word(text) for text in map(str.strip, unread)):
                    with_words.add(int(texts.name))
    columns = zip(positions, values, strict=True)
    return {at: Numbers(column) for at, column in columns if at not in with_words}


def _read(
    records: Records, block: bytes, positions: Sequence[int], dtype: pl.DataType, **options: Any
) -> pl.DataFrame:
    """Some columns of a block, each named by its position."""
    return pl.read_csv(
        block,
        has_header=False,
        separator=records.separator,
        schema={str(at): dtype for at in range(records.width)},
        columns=positions if len(positions) < records.width else None,
        **options,
    )


def _is_blank(cells: Cells) -> bool:
    return isinstance(cells, Labels) and not any(text.strip() for text in cells.texts)
