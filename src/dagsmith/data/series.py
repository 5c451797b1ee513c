"""The cells of Polars columns."""

from dataclasses import replace

import polars as pl

from dagsmith.data.cells import Cells, Labels, Numbers, Unsupported, labels_of_codes


def new_categorical() -> pl.Categorical:
    """A categorical type whose codes are shared with no other table."""
    return pl.Categorical(pl.Categories.random())


def vocabulary_of(series: pl.Series) -> list[str]:
    """The text of each code, for a series whose type is from `new_categorical`."""
    dtype = series.dtype
    assert isinstance(dtype, pl.Categorical)
    return [text or "" for text in dtype.categories.to_series().to_list()]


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
    coded = series.cast(pl.String).cast(new_categorical())
    vocabulary = vocabulary_of(coded)
    codes = coded.to_physical().fill_null(len(vocabulary))
    return labels_of_codes(codes.to_numpy(), [*vocabulary, ""])
