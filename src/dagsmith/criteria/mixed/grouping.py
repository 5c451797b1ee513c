"""Rows sorted into the configurations of some discrete columns, one column to a level."""

from typing import NamedTuple

import numpy as np

from dagsmith.criteria.standardising import standard_numbers
from dagsmith.data.matrix import Matrix, row_order
from dagsmith.runtime.arrays import Floats, Ints, Longs
from dagsmith.runtime.bits import widen
from dagsmith.runtime.compile import inlined, routine

# With more discrete columns than this, no group has rows enough for a regression.
DEEPEST = 40


class Cells(NamedTuple):
    """By column and row, with the rows in an order of their own. `numbers` are standardised."""

    arity: Ints
    holes: Longs
    codes: Ints  # -1 for a missing cell of either kind.
    numbers: Floats
    log_variance: Floats


class Grouping(NamedTuple):
    """Level j splits the rows in `order[0]` by `columns[:j]`, and only `depth[0]` are current."""

    columns: Ints
    depth: Longs
    groups: Longs  # By level: how many there are.
    order: Ints  # [level, place]
    bounds: Ints  # [level, group]
    marks: Ints  # By row.
    codes: Ints  # Of the rows of one group.
    tally: Longs  # By state; all zero between uses.
    seen: Ints


def standardise(matrix: Matrix) -> Cells:
    order, codes = matrix.derived(row_order), np.zeros(matrix.values.shape, np.int32)
    holes = np.zeros(len(codes), np.int64)
    for column, values in enumerate(matrix.values):
        if matrix.arities[column]:
            values.astype(np.int32, copy=False).take(order, out=codes[column], mode="wrap")
        elif matrix.has_holes:
            codes[column, np.isnan(values)[order]] = -1
        if matrix.has_holes:
            holes[column] = np.count_nonzero(codes[column] < 0)
    return Cells(matrix.arities, holes, codes, *matrix.derived(standard_numbers))


def new_grouping(cells: Cells) -> Grouping:
    """With every row in one group. Levels that no family reaches are never paged in."""
    rows = cells.codes.shape[1]
    order, bounds = np.empty((2, DEEPEST + 1, rows + 1), np.int32)
    order[0], bounds[0, :2] = np.arange(rows + 1), (0, rows)
    return Grouping(
        np.zeros(DEEPEST, np.int32), np.zeros(1, np.int64), np.ones(DEEPEST + 1, np.int64), order,
        bounds, np.empty(rows, np.int32), np.empty(rows, np.int32),
        np.zeros(cells.arity.max(), np.int64), np.empty(cells.arity.max(), np.int32),
    )  # fmt: skip


@routine
def keep_available(cells: Cells, grouping: Grouping, columns: Ints) -> int:
    """Start from the rows in which none of the columns is missing, and return their number."""
    rows, order, holes = cells.codes.shape[1], grouping.order[0], 0
    for column in columns:
        holes += cells.holes[column]
    if holes == 0 and grouping.bounds[0, 1] == rows:
        return rows
    marks, kept = grouping.marks, 0
    for row in range(rows):
        marks[row] = 0
    for column in columns:
        codes = cells.codes[column]
        for row in range(rows if cells.holes[column] else 0):
            marks[row] |= codes[row]
    for row in range(rows):
        order[kept] = row
        kept += marks[row] >= 0
    grouping.bounds[0, 1], grouping.depth[0] = kept, 0
    return kept


@inlined
def split(cells: Cells, grouping: Grouping, level: int, column: int) -> int:
    """Make the next level from this one, unless it is there already, and return its number."""
    if grouping.depth[0] <= level or grouping.columns[level] != column:
        _sort_level(grouping, level, cells.codes[column])
        grouping.columns[level], grouping.depth[0] = column, level + 1
    return level + 1


@routine
def _sort_level(grouping: Grouping, level: int, codes: Ints) -> None:
    """A counting sort within each group, which touches only the states that occur there."""
    tally, seen, bounds, groups = grouping.tally, grouping.seen, grouping.bounds[level + 1], 0
    following = grouping.order[level + 1]
    for group in range(grouping.groups[level]):
        start, stop = widen(grouping.bounds[level, group]), grouping.bounds[level, group + 1]
        rows, own_codes, states = grouping.order[level, start:stop], grouping.codes, 0
        for place in range(len(rows)):
            own_codes[place] = code = codes[np.uint32(rows[place])]
            if tally[np.uint32(code)] == 0:
                seen[states] = code
                states += 1
            tally[np.uint32(code)] += 1
        for code in seen[:states]:
            bounds[groups], groups = start, groups + 1
            tally[code], start = start, start + tally[code]
        for place in range(len(rows)):
            at = np.uint32(own_codes[place])
            following[np.uint64(tally[at])] = rows[place]
            tally[at] += 1
        for code in seen[:states]:
            tally[code] = 0
    bounds[groups], grouping.groups[level + 1] = grouping.bounds[0, 1], groups


@routine
def discrete_fit(grouping: Grouping, level: int) -> float:
    """The sum of n ln n over the groups."""
    total = 0.0
    for group in range(grouping.groups[level]):
        count = grouping.bounds[level, group + 1] - grouping.bounds[level, group]
        total += count * np.log(max(count, 1.0))
    return total
