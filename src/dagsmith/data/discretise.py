"""Cutting continuous columns into intervals."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from dagsmith.data.bins import Bins
from dagsmith.data.discretise_jointly import merge_bins
from dagsmith.data.numerals import POINT
from dagsmith.data.table import Column, Table
from dagsmith.data.wording import listed
from dagsmith.runtime.arrays import Floats
from dagsmith.runtime.errors import InputError, check_count, unknown_name

METHODS = ("hartemink", "quantile", "width")
MOST_BINS = 100
_FINE_BINS, _ROWS_A_FINE_BIN = 20, 20


@dataclass(frozen=True)
class Discretiser:
    """Without a `method` or `bins`, columns are cut only where nothing else will do."""

    method: str | None = None
    bins: int | None = None

    def __post_init__(self) -> None:
        if self.method not in (None, *METHODS):
            raise unknown_name("way to discretise", self.method, METHODS)
        if self.bins is not None:
            check_count("the number of bins", self.bins, least=2)
            if self.bins > MOST_BINS:
                raise InputError(f"the number of bins is limited to {MOST_BINS}")

    @property
    def is_asked_for(self) -> bool:
        return self != Discretiser()

    def apply(self, table: Table) -> Table:
        """Every continuous column gets up to `bins` intervals, none of them empty."""
        method = self.method or METHODS[0]
        # More rows can fill more cells.
        count = self.bins or min(max(int(math.log10(table.rows)) + 1, 3), 6)
        fine = max(min(_FINE_BINS, table.rows // _ROWS_A_FINE_BIN), 2 * count)
        ordered = {
            each.name: np.sort(each.values[~each.is_missing])
            for each in table.variables
            if not each.states
        }
        if not ordered:
            return table
        cut = _equal_widths if method == "width" else _equal_counts
        first = fine if method == "hartemink" else count
        bins = {name: _bins(values, cut(values, first)) for name, values in ordered.items()}
        if method == "hartemink":
            kept = merge_bins(with_bins(table, bins).variables, bins.keys(), count)
            for name, values in ordered.items():
                bins[name] = _bins(values, [bins[name].cuts[place] for place in kept[name]])
        counts = listed(f"{name!r} into {len(each.centres)}" for name, each in bins.items())
        note = f"numbers were cut into intervals by the method {method}: {counts}"
        return replace(with_bins(table, bins), notes=(*table.notes, note))


def with_bins(table: Table, bins: Mapping[str, Bins]) -> Table:
    def binned(column: Column) -> Column:
        own, numbers = bins.get(column.name), column.values
        if own is None or column.bins or column.kind == "ignored":
            return column
        if column.states:  # A short table may have too few values to look continuous.
            if not all(map(POINT.plain, column.states)):
                return column
            numbers = np.array([*map(float, column.states), np.nan])[column.values]
        codes = own.codes(numbers)
        return Column(column.name, "discrete", codes, own.labels, column.missing, own)

    return replace(table, columns=tuple(map(binned, table.columns))) if bins else table


def _equal_counts(ordered: Floats, count: int) -> list[float]:
    """Equal values stay together, and the other bins share the rest evenly."""
    ends = np.flatnonzero(ordered[1:] > ordered[:-1]) + 1
    cuts, done = [], 0
    for left in range(count, 1, -1):
        if not len(ends):
            break
        target = done + (len(ordered) - done) / left
        after = min(int(np.searchsorted(ends, target)), len(ends) - 1)
        chosen = min(max(after - 1, 0), after, key=lambda place: abs(ends[place] - target))
        done, ends = ends[chosen], ends[chosen + 1 :]
        cuts.append(_plainest(float(ordered[done - 1]), float(ordered[done])))
    return cuts


def _equal_widths(ordered: Floats, count: int) -> list[float]:
    """An empty interval joins the one above it."""
    shares = np.arange(1, count) / count
    exact = ordered[0] * (1 - shares) + ordered[-1] * shares
    # A value on a cut must fall below it in any units, whatever the rounding.
    slack = 1e-9 * ordered[-1] - 1e-9 * ordered[0]
    ends, places = np.unique(np.searchsorted(ordered, exact + slack, "right"), return_index=True)
    return [
        _plainest(max(cut - slack, ordered[end - 1]), min(cut + 2 * slack, ordered[end]))
        for end, cut in zip(ends.tolist(), exact[places].tolist(), strict=True)
        if end < len(ordered)
    ]


def _plainest(low: float, high: float) -> float:
    """A number with few digits, from `low` up to just below `high`."""
    rounded = (
        float(f"{near:.{digits}g}") for digits in range(1, 17) for near in (low, low / 2 + high / 2)
    )
    return next((each for each in rounded if low <= each < high), float(low))


def _bins(ordered: Floats, cuts: list[float]) -> Bins:
    if not cuts:  # A fold or a resample can make a column constant, or leave it no value.
        value = float(ordered[0]) if len(ordered) else 0.0
        return Bins((value,), (value, value))
    parts = np.split(ordered, np.searchsorted(ordered, cuts, "right"))
    return Bins(tuple(cuts), tuple(float((part / len(part)).sum()) for part in parts))
