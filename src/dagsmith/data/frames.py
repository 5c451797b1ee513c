"""The cells of data frames of any library, and of dictionaries of columns."""

from collections.abc import Mapping, Sequence
from typing import Any

import narwhals as nw
import numpy as np
from numpy.typing import NDArray

from dagsmith.data.arrays import cells_of_array, cells_of_objects
from dagsmith.data.cells import Cells, Labels, Sheet, labels_with_holes
from dagsmith.data.limits import check_shape
from dagsmith.runtime.errors import InputError
lazy from dagsmith.data.series import cells_of_series


def read_frame(source: Any) -> Sheet:
    """The columns of a pandas, Polars or Arrow frame."""
    if nw.dependencies.is_pandas_dataframe(source) and source.columns.is_unique:
        # Wrapping a column takes longer than coding some thousands of its cells.
        check_shape(*source.shape)
        columns = [_native_cells(series) for _, series in source.items()]
        return Sheet([str(name) for name in source.columns.tolist()], columns, len(source))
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
    columns = [_native_cells(series.to_native()) for series in frame.iter_columns()]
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
            columns.append(_native_cells(column.to_native()))
        else:
            columns.append(cells_of_array(column) if is_array else cells_of_objects(column))
    return Sheet([str(name) for name in source], columns, rows)


def _native_cells(native: Any) -> Cells:
    dtype = getattr(native, "dtype", None)
    if isinstance(dtype, np.dtype):
        return cells_of_array(native.to_numpy())
    if dtype is not None and hasattr(dtype, "ordered"):  # The categories of pandas and its likes.
        return _categories(dtype.categories.tolist(), dtype.ordered, native.array.codes)
    series = nw.from_native(native, series_only=True)
    is_categorical = series.dtype in (nw.Categorical, nw.Enum)
    if is_categorical and series.implementation.is_pyarrow():
        merged = native.unify_dictionaries().combine_chunks()
        codes = merged.indices.cast("int64").fill_null(-1).to_numpy()
        return _categories(merged.dictionary.to_pylist(), merged.type.ordered, codes)
    is_foreign = is_categorical and not series.implementation.is_polars()
    if is_foreign or series.dtype in (nw.Object, nw.Unknown):
        return cells_of_objects(series.to_list())
    try:
        return cells_of_series(series.to_polars())
    except ImportError:
        # pandas hands its own types to Polars only through pyarrow, which is optional.
        return cells_of_objects(series.to_list())


def _categories(levels: list[object], is_ordered: bool, codes: NDArray[Any]) -> Cells:
    """Categories need not be text, and their order would be lost on the way through Polars."""
    texts = ["" if level is None else str(level) for level in levels]
    labels = labels_with_holes(codes, texts)
    return Labels(labels.texts, labels.codes, True, tuple(texts) if is_ordered else ())
