"""The cells of data frames of any library, and of dictionaries of columns."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import narwhals as nw
import numpy as np

from dagsmith.data.arrays import cells_of_array, cells_of_objects
from dagsmith.data.cells import Cells, Sheet, code_type, labels_of_codes
from dagsmith.data.limits import check_shape
from dagsmith.runtime.errors import InputError
lazy from dagsmith.data.series import cells_of_series


def read_frame(source: Any) -> Sheet:
    """The columns of a pandas, Polars or Arrow frame."""
    try:
        frame = nw.from_native(source, pass_through=True)
    except nw.exceptions.DuplicateError as error:
        raise InputError(f"the frame repeats a column name. {error}") from error
    if isinstance(frame, nw.LazyFrame):
        raise InputError("the frame is lazy: collect it first")
    if not isinstance(frame, nw.DataFrame):
        raise InputError(
            "a table must be a path, a 2-D NumPy array, a data frame or a dict of columns, "
            f"not {type(source).__name__}"
        )
    check_shape(*frame.shape)
    columns = [_cells(series) for series in frame.iter_columns()]
    return Sheet([str(name) for name in frame.columns], columns, len(frame))


def read_mapping(source: Mapping[Any, Any]) -> Sheet:
    """The columns of a dictionary from names to lists, arrays or series."""
    rows = 0
    columns: list[Cells] = []
    for name, given in source.items():
        column = nw.from_native(given, series_only=True, pass_through=True)
        is_array = isinstance(column, np.ndarray) and column.ndim == 1
        if isinstance(column, str | bytes) or not (
            is_array or isinstance(column, Sequence | nw.Series)
        ):
            raise InputError(f"column {name!r} must be a list, a 1-D array or a series")
        if columns and len(column) != rows:
            raise InputError(
                f"column {name!r} has length {len(column)}, but those before it have {rows}"
            )
        rows = len(column)
        check_shape(rows, len(source))
        if isinstance(column, nw.Series):
            columns.append(_cells(column))
        else:
            columns.append(cells_of_array(column) if is_array else cells_of_objects(column))
    return Sheet([str(name) for name in source], columns, rows)


def _cells(series: nw.Series[Any]) -> Cells:
    native = series.to_native()
    if isinstance(getattr(native, "dtype", None), np.dtype):
        return cells_of_array(native.to_numpy())
    if series.dtype in (nw.Categorical, nw.Enum) and not series.implementation.is_polars():
        return _categories(series)
    if series.dtype in (nw.Object, nw.Unknown):
        return cells_of_objects(series.to_list())
    try:
        return cells_of_series(series.to_polars())
    except ImportError:
        # pandas hands its own types to Polars only through pyarrow, which is optional.
        return cells_of_objects(series.to_list())


def _categories(series: nw.Series[Any]) -> Cells:
    """Categories need not be text, and their order would be lost on the way through Polars."""
    native = series.to_native()
    if series.implementation.is_pyarrow():
        merged = native.unify_dictionaries().combine_chunks()
        levels, ordered = merged.dictionary.to_pylist(), merged.type.ordered
        codes = merged.indices.cast("int64").fill_null(-1).to_numpy()
    elif hasattr(getattr(native, "array", None), "categories"):
        array = native.array
        levels, ordered, codes = array.categories.tolist(), array.ordered, array.codes
    else:
        return cells_of_objects(series.to_list())
    texts = ["" if level is None else str(level) for level in levels]
    labels = labels_of_codes(np.add(codes, 1, dtype=code_type(len(texts) + 1)), ["", *texts])
    return replace(labels, categorical=True, order=tuple(texts) if ordered else ())
