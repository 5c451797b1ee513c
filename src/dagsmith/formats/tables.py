"""Writing rows: samples, predictions and completed tables."""

import io
from collections.abc import Callable, Iterator
from functools import partial

lazy import polars as pl

from dagsmith.data.formulas import guard

_CELLS_A_BLOCK = 2**22


def spell_delimited(separator: str, frame: pl.DataFrame) -> Iterator[bytes]:
    """In blocks, with nothing in them that a spreadsheet would run."""
    frame = pl.DataFrame([_guarded(column) for column in frame])
    step = max(_CELLS_A_BLOCK // frame.width, 1)
    for start in range(0, max(frame.height, 1), step):
        block = io.BytesIO()
        frame.slice(start, step).write_csv(block, separator=separator, include_header=not start)
        yield block.getvalue()


def _guarded(column: pl.Series) -> pl.Series:
    if column.dtype in (pl.String, pl.Enum, pl.Categorical):
        texts = column.unique().drop_nulls().to_list()
        if changes := {text: guard(text) for text in texts if guard(text) != text}:
            column = column.cast(pl.String).replace(changes)
    return column.alias(guard(column.name))


def _as_parquet(frame: pl.DataFrame) -> Iterator[bytes]:
    content = io.BytesIO()
    frame.write_parquet(content)
    yield content.getvalue()


TABLE_WRITERS: dict[str, Callable[[pl.DataFrame], Iterator[bytes]]] = {
    ".csv": partial(spell_delimited, ","),
    ".tsv": partial(spell_delimited, "\t"),
    ".parquet": _as_parquet,
}
