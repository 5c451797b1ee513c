"""Rows sorted into the configurations of some discrete columns, one column to a level."""

from typing import NamedTuple

import numpy as np

from dagsmith.criteria.standardising import standard_numbers
from dagsmith.data.matrix import Matrix, row_order
from dagsmith.runtime.arrays import Floats, Ints, Longs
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
    sorted_groups: Ints  # By place: its group at the level before.
    tally: Longs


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
        np.empty(cells.arity.max() + 1, np.int64),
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
        _sort_level(grouping, level, cells.codes[column], cells.arity[column])
        grouping.columns[level], grouping.depth[0] = column, level + 1
    return level + 1


@routine
def _sort_level(grouping: Grouping, level: int, codes: Ints, arity: int) -> None:
    order, following, tally = grouping.order[level], grouping.order[level + 1], grouping.tally
    for state in range(arity + 1):
        tally[state] = 0
    rows = grouping.bounds[0, 1]
    for place in range(rows):
        tally[np.uint32(codes[np.uint32(order[place])] + 1)] += 1
    for state in range(arity):
        tally[state + 1] += tally[state]
    for group in range(grouping.groups[level]):
        for row in order[grouping.bounds[level, group] : grouping.bounds[level, group + 1]]:
            code = np.uint32(codes[np.uint32(row)])
            at = np.uint64(tally[code])
            following[at], grouping.sorted_groups[at] = row, group
            tally[code] += 1
    bounds, groups, start = grouping.bounds[level + 1], 0, 0
    for state in range(arity):
        for place in range(start, tally[state]):
            bounds[groups] = place
            groups += place == start or (
                grouping.sorted_groups[place] != grouping.sorted_groups[place - 1]
            )
        start = tally[state]
    bounds[groups], grouping.groups[level + 1] = rows, groups


@routine
def discrete_fit(grouping: Grouping, level: int) -> float:
    """The sum of n ln n over the groups."""
    total = 0.0
    for group in range(grouping.groups[level]):
        count = grouping.bounds[level, group + 1] - grouping.bounds[level, group]
        total += count * np.log(max(count, 1.0))
    return total
