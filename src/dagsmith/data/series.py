"""The cells of Polars columns."""

from dataclasses import replace

import polars as pl

from dagsmith.data.cells import Cells, Labels, Numbers, Unsupported, labels_of_codes


def new_categorical() -> pl.Categorical:
    """A categorical type whose codes are shared with no other table."""
    return pl.Categorical(pl.Categories.random())


def labels_of_frame(frame: pl.DataFrame) -> list[Labels]:
    """The labels of columns that all have the same type from `new_categorical`."""
    columns = frame.get_columns()
    dtype = columns[0].dtype
    assert isinstance(dtype, pl.Categorical)
    vocabulary = [text or "" for text in dtype.categories.to_series().to_list()]
    blank = len(vocabulary)
    vocabulary.append("")
    physical = (column.to_physical() for column in columns)
    filled = (codes.fill_null(blank) if codes.has_nulls() else codes for codes in physical)
    return [labels_of_codes(codes.to_numpy(), vocabulary) for codes in filled]


def cells_of_series(series: pl.Series) -> Cells:
    """The cells of a column of any type."""
    dtype = series.dtype
    if dtype.is_float() or dtype.is_decimal():
        return Numbers((series.cast(pl.Float64) if dtype.is_decimal() else series).to_numpy())
    if dtype.is_integer():
        # NumPy has no type for these but float, which would merge long codes.
        if not series.has_nulls() and dtype not in (pl.Int128, pl.UInt128):
            return Numbers(series.to_numpy())
        floats = series.cast(pl.Float64)
        return _labels(series) if (floats.abs() >= 2**53).any() else Numbers(floats.to_numpy())
    if dtype == pl.Boolean:
        codes = series.cast(pl.Int8).fill_null(2).to_numpy()
        return labels_of_codes(codes, ["False", "True", ""])
    if isinstance(dtype, pl.Enum | pl.Categorical):
        order = tuple(dtype.categories) if isinstance(dtype, pl.Enum) else ()
        return replace(_labels(series), categorical=True, order=order)
    if dtype in (pl.String, pl.Null):
        return _labels(series)
    return Unsupported(str(dtype.base_type()))


def _labels(series: pl.Series) -> Labels:
    return labels_of_frame(series.cast(pl.String).cast(new_categorical()).to_frame())[0]
