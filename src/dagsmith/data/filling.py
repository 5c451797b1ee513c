"""A source's own rows and columns, with values in its holes."""

import io
from collections.abc import Mapping
from os import PathLike
from typing import Any

import numpy as np
import polars as pl
lazy import narwhals

from dagsmith.data.cells import Labels, Numbers, Sheet
from dagsmith.data.header import column_names
from dagsmith.data.numerals import POINT
from dagsmith.data.table import Column
from dagsmith.runtime.arrays import Floats
from dagsmith.runtime.files import read_bytes


def filled_frame(
    source: Any, sheet: Sheet, columns: Mapping[str, Column], guesses: Mapping[str, Floats]
) -> pl.DataFrame:
    """Variables are written as they were read, and other columns as they were given."""
    series = []
    for place, (name, cells) in enumerate(zip(column_names(sheet), sheet.columns, strict=True)):
        if name in columns:
            each = _filled(columns[name], guesses.get(name), isinstance(cells, Numbers))
        elif isinstance(cells, Labels):
            each = pl.Series([text or None for text in cells.texts], dtype=pl.String)[cells.codes]
        elif isinstance(cells, Numbers):
            each = pl.Series(cells.values, nan_to_null=True)
        else:
            each = _native_column(source, place)
        series.append(each.alias(name))
    return pl.DataFrame(series)


def _filled(column: Column, guesses: Floats | None, was_numbers: bool) -> pl.Series:
    values = column.values.copy()
    if column.states:
        if guesses is not None:
            codes = column.bins.codes(guesses) if column.bins else np.nan_to_num(guesses, nan=-1)
            values[column.is_missing] = codes
        if not (was_numbers and all(map(POINT.plain, column.states))):
            return pl.Series([*column.states, None], dtype=pl.String)[values]
        values, guesses = np.array([*map(float, column.states), np.nan])[values], None
    known = values[~np.isnan(values)]
    is_whole = len(known) > 0 and not (known % 1).any() and np.abs(known).max() < 2**53
    if guesses is not None:
        values[column.is_missing] = guesses.round() if is_whole else guesses
    return pl.Series(values, nan_to_null=True).cast(pl.Int64 if is_whole else pl.Float64)


def _native_column(source: Any, place: int) -> pl.Series:
    """One of a type that no variable has, which only a frame or a Parquet file can hold."""
    if isinstance(source, str | PathLike):
        return pl.read_parquet(io.BytesIO(read_bytes(source)), columns=[place]).to_series()
    if isinstance(source, Mapping):
        return pl.Series([*source.values()][place])
    return narwhals.from_native(source, eager_only=True)[:, place].to_polars()
