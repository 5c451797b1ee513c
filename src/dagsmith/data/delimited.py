"""Reading CSV and other delimited text into columns, with Polars."""

import csv
import io
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any

import polars as pl

from dagsmith.data.cells import Cells, Labels, Numbers, Sheet
from dagsmith.data.kinds import FEW_NUMBERS
from dagsmith.data.numerals import COMMA, POINT, is_missing_word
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
    except (InputError, pl.exceptions.PolarsError) as error:
        raise InputError(f"cannot read {path}: {error}") from error
    names = records.names
    # Trailing separators leave columns with neither a name nor a value.
    while columns and not (names and names[len(columns) - 1].strip()) and _is_blank(columns[-1]):
        columns.pop()
    return Sheet(
        names and names[: len(columns)],
        columns,
        len(records.lines),
        records.lines,
        decimal_comma=records.separator != ",",
        notes=records.notes,
    )


def _parse(records: Records, keep_text: Callable[[str], bool]) -> list[Cells]:
    names = records.names or [""] * records.width
    found: dict[int, Cells] = {}
    sample = _sample(records)
    for notation in (POINT, COMMA) if records.separator != "," else (POINT,):
        measured = [
            at
            for at, texts in sample.items()
            if at not in found
            and not keep_text(names[at].strip() or f"V{at + 1}")
            and sum(bool(notation.plain(text.strip())) for text in texts[: FEW_NUMBERS + 1])
            > FEW_NUMBERS / 2
        ]
        found |= _parse_numbers(records, measured, decimal_comma=notation is COMMA)
    if rest := [at for at in range(records.width) if at not in found]:
        found.update(
            zip(rest, labels_of_frame(_read(records, rest, new_categorical())), strict=True)
        )
    return [found[at] for at in range(records.width)]


def _sample(records: Records) -> dict[int, list[str]]:
    """The distinct cells in the first rows of each column that starts with many of them.

    Such a column is parsed straight to floats if it can be. That is only a short cut: the kind
    of a column depends on all its rows.
    """
    text = io.TextIOWrapper(io.BytesIO(records.body), "utf-8", newline="")
    rows = islice(csv.reader(text, delimiter=records.separator), _SAMPLE_ROWS)
    distinct = map(dict.fromkeys, zip(*rows, strict=True))
    return {at: list(texts) for at, texts in enumerate(distinct) if len(texts) > 2 * FEW_NUMBERS}


def _parse_numbers(
    records: Records, positions: Sequence[int], decimal_comma: bool
) -> dict[int, Numbers]:
    """Those of the columns at `positions` in which every cell is a number or missing."""
    if not positions:
        return {}
    floats = _read(
        records, positions, pl.Float64(), decimal_comma=decimal_comma, ignore_errors=True
    )
    columns = dict(zip(positions, floats.get_columns(), strict=True))
    del floats
    if with_gaps := [at for at, column in columns.items() if column.has_nulls()]:
        for at, texts in zip(with_gaps, _read(records, with_gaps, pl.String()), strict=True):
            unread = texts.filter(columns[at].is_null()).drop_nulls().str.strip_chars().unique()
            if not all(not text or is_missing_word(text) for text in unread):
                del columns[at]
    return {at: Numbers(columns.pop(at).to_numpy()) for at in list(columns)}


def _read(
    records: Records, positions: Sequence[int], dtype: pl.DataType, **options: Any
) -> pl.DataFrame:
    return pl.read_csv(
        records.body,
        has_header=False,
        separator=records.separator,
        schema={str(at): dtype for at in range(records.width)},
        columns=positions if len(positions) < records.width else None,
        **options,
    )


def _is_blank(cells: Cells) -> bool:
    return isinstance(cells, Labels) and not any(text.strip() for text in cells.texts)
