"""The cells of NumPy arrays and of plain Python sequences."""

from collections.abc import Iterable
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dagsmith.data.cells import (
    Cells,
    Numbers,
    Sheet,
    Unsupported,
    labels_of_codes,
    labels_of_texts,
)
from dagsmith.data.limits import check_shape
from dagsmith.runtime.errors import InputError


def read_array(array: NDArray[Any]) -> Sheet:
    """The columns of a two-dimensional array, or the fields of a structured one."""
    if array.ndim == 1 and (names := array.dtype.names):
        check_shape(len(array), len(names))
        return Sheet(names, [cells_of_array(array[name]) for name in names], len(array))
    if array.ndim != 2:
        raise InputError(f"an array must be 2-D, rows by columns, not of shape {array.shape}")
    check_shape(*array.shape)
    array = np.asarray(array) if isinstance(array, np.matrix) else array
    return Sheet(None, [cells_of_array(column) for column in array.T], len(array))


def cells_of_array(column: NDArray[Any]) -> Cells:
    """The cells of one column, copied so that later changes to it do not reach the table."""
    if column.ndim != 1 or column.dtype.kind in "cmMV":
        return Unsupported(column.dtype.name if column.ndim == 1 else "array")
    if np.ma.is_masked(column) or column.dtype.kind not in "iufb":
        return cells_of_objects(column.tolist())
    if column.dtype.kind == "b":
        return labels_of_codes(np.asarray(column), ["False", "True"])
    return Numbers(np.array(column))


def cells_of_objects(cells: Iterable[object]) -> Cells:
    """The cells of a column of Python values, each read as it would be written to a file."""
    texts = []
    for cell in cells:
        if cell is None or type(cell).__name__ in ("NAType", "NaTType"):
            texts.append("")
        elif isinstance(cell, bytes):
            texts.append(cell.decode(errors="backslashreplace"))
        elif isinstance(cell, str | Number | np.bool_) and not isinstance(cell, complex):
            texts.append(str(cell) if cell == cell else "")
        else:
            return Unsupported(type(cell).__name__)
    return labels_of_texts(texts)
