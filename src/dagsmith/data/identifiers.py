"""Columns that tell the rows apart, and so say nothing about them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_NEARLY_ALL = 0.9
_MANY_LABELS = 50
# Fewer consecutive numbers than this may be years or ages, unless they start at 0 or 1.
_LONG_COUNT = 100


def counts_rows(values: NDArray[np.float64], unnamed: bool) -> bool:
    # Only the set of values is looked at, so that shuffling the rows changes nothing.
    if values[0] % 1 > 0:
        return False
    present = values[~np.isnan(values)]
    first, count = float(present.min()), len(present)
    consecutive = float(present.max()) - first == count - 1
    likely = unnamed or (consecutive and (first in (0, 1) or count >= _LONG_COUNT))
    is_filled = count > _NEARLY_ALL * len(values)
    return likely and is_filled and not (present % 1).any() and count_distinct(present) == count


def is_nearly_unique(labels: int, counts: NDArray[Any]) -> bool:
    """Whether so many `labels`, whose spellings have these `counts`, are hardly ever shared.

    Ticket numbers are shared within a family, and free text often has one stock answer. So with
    many labels it is enough that, the commonest apart, they have under two rows each.
    """
    filled = int(counts.sum())
    if labels > _MANY_LABELS:
        return filled - int(counts.max()) < 2 * (labels - 1)
    return labels >= _NEARLY_ALL * filled


def count_distinct(values: NDArray[Any]) -> int:
    ordered = np.sort(values[np.isfinite(values)])
    return int(np.count_nonzero(ordered[1:] != ordered[:-1])) + (len(ordered) > 0)
