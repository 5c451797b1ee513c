"""The linear programme over parent sets, with the inverse of its basis kept dense.

Row r is a cluster C with a number k, and counts the members of C that have k or more parents in
C. The first k members of C in any order cannot, so at most |C| - k do (Cussens 2011). With
k = |C| - 1 this is a set-packing row. The first rows, one for each node, have k = 0 and no slack:
they make the node choose one set.

Few rows bind at once, and no row is ever written out: a general solver, which stores every
coefficient, is many times slower on these programmes.
"""

from typing import Any, NamedTuple

import numpy as np

from dagsmith.runtime.arrays import Flags, Floats, Ints, Longs
from dagsmith.runtime.bits import lowest_bit, popcount
from dagsmith.runtime.bitsets import has
from dagsmith.runtime.compile import inlined, kernel, routine
from dagsmith.runtime.lanes import LANES, lane_sum, load, popcounts, splat, store, where_at_least
from dagsmith.search.exact.choices import Choices, overlap

ROWS, WORK = range(2)  # Work is in rough nanoseconds.
NEGLIGIBLE = 1e-11
SMALLEST_PIVOT = 1e-7


class Cuts(NamedTuple):
    cluster: Longs  # [row, word]
    least: Longs

    def pick(self, rows: slice | Longs | Flags) -> Cuts:
        return Cuts(self.cluster[rows].copy(), self.least[rows].copy())


class Tableau(NamedTuple):
    """Variables are numbered columns first, then the slack of each row.

    The reduced cost of a slack is the multiplier of its row. A column that is ruled out has an
    infinite `cost` and reduced cost.
    """

    choices: Choices
    cost: Floats
    reduced: Floats
    combined: Floats  # Scratch by variable, like the next.
    listed: Longs
    cuts: Cuts
    counts: Longs
    basic: Longs  # By place in the basis, like the next three.
    value: Floats
    norm: Floats  # Squared, of the inverse's row.
    inverse: Floats  # [place, row]
    by_row: Floats  # Scratch, like the rest.
    by_place: Floats
    rows_of: Ints  # [node, 0] counts the rows that follow it.


def new_cuts(count: int, words: int) -> Cuts:
    return Cuts(np.zeros((count, words), np.int64), np.zeros(count, np.int64))


def new_tableau(choices: Choices, capacity: int) -> Tableau:
    """A programme with no rows yet, and room for `capacity`."""
    return Tableau(
        **_by_column(choices, capacity),
        cuts=new_cuts(capacity, len(choices.parents)),
        counts=np.zeros(2, np.int64),
        basic=np.zeros(capacity, np.int64),
        value=np.zeros(capacity),
        norm=np.ones(capacity),
        inverse=np.empty((capacity, capacity)),
        by_row=np.empty(capacity),
        by_place=np.empty(capacity),
        rows_of=np.empty((choices.size, capacity + 1), np.int32),
    )


def with_columns(tableau: Tableau, choices: Choices) -> Tableau:
    """The same rows and inverse over other columns. The caller renumbers the basis."""
    return tableau._replace(**_by_column(choices, len(tableau.basic)))


def _by_column(choices: Choices, capacity: int) -> dict[str, Any]:
    variables = len(choices.cost) + capacity
    return {
        "choices": choices,
        "cost": choices.cost.copy(),
        "reduced": np.zeros(variables),
        "combined": np.empty(variables),
        "listed": np.empty(variables, np.int64),
    }


@inlined
def limit_of(cuts: Cuts, row: int) -> int:
    """The right-hand side."""
    members = 0
    for word in cuts.cluster[row]:
        members += popcount(word)
    return members - cuts.least[row]


@inlined
def is_in_row(choices: Choices, column: int, cuts: Cuts, row: int) -> bool:
    cluster = cuts.cluster[row]
    return (
        has(cluster, choices.owner[column]) and overlap(choices, column, cluster) >= cuts.least[row]
    )


@routine
def combine(tableau: Tableau, weights: Floats) -> None:
    """Set `combined` to the weighted sum of the rows."""
    choices, cuts, rows_of = tableau.choices, tableau.cuts, tableau.rows_of
    size, words, columns = len(rows_of), len(choices.parents), len(tableau.cost)
    rows_of[:, 0] = 0
    for row in range(tableau.counts[ROWS]):
        tableau.combined[columns + row] = weights[row]
        if row >= size and weights[row] != 0:
            for word in range(words):
                members = cuts.cluster[row, word]
                while members:
                    member = np.uint64(64 * word + lowest_bit(members))
                    rows_of[member, 0] += 1
                    rows_of[member, np.uint64(rows_of[member, 0])] = row
                    members &= members - 1
    steps = 0
    for node in range(size):
        for tile in range(choices.first[node], choices.first[node + 1], LANES):
            total, leading = splat(weights[node]), load(choices.parents, tile)
            for place in range(rows_of[node, 0]):
                cut = np.uint64(rows_of[node, np.uint64(place + 1)])
                counts = popcounts(leading & cuts.cluster[cut, 0])
                for word in range(1, words):
                    others = load(choices.parents, word * columns + tile)
                    counts += popcounts(others & cuts.cluster[cut, word])
                total = where_at_least(counts, cuts.least[cut], total + weights[cut], total)
            store(tableau.combined, tile, total)
            steps += 4 + rows_of[node, 0] * words
    tableau.counts[WORK] += steps + 10 * tableau.counts[ROWS]


@routine
def express(tableau: Tableau, variable: int) -> None:
    """Set `by_place` to the variable's column in terms of the basis."""
    rows, entries = tableau.counts[ROWS], 0
    for row in range(rows):
        tableau.listed[entries] = row
        if variable < len(tableau.cost):
            entries += is_in_row(tableau.choices, variable, tableau.cuts, row)
        else:
            entries += row == variable - len(tableau.cost)
    for place in range(rows):
        total, line = 0.0, tableau.inverse[place]
        for entry in range(entries):
            total += line[np.uint64(tableau.listed[entry])]
        tableau.by_place[place] = total
    tableau.counts[WORK] += rows * (3 + entries // 2)


@routine
def exchange(tableau: Tableau, place: int, variable: int) -> None:
    """Bring the variable that was last expressed into the basis, at `place`."""
    rows, pivots = tableau.counts[ROWS], tableau.inverse[place]
    scale = 1 / tableau.by_place[place]
    for row in range(rows):
        pivots[row] *= scale
    tableau.value[place] *= scale
    tableau.norm[place] *= scale * scale
    tableau.basic[place] = variable
    for other in range(rows):
        factor = tableau.by_place[other]
        if other != place and abs(factor) > NEGLIGIBLE:
            tableau.value[other] -= factor * tableau.value[place]
            tableau.norm[other] = _subtract(tableau.inverse[other], pivots, factor, rows)
            tableau.counts[WORK] += 10 + rows // 8


@inlined
def _subtract(line: Floats, pivots: Floats, factor: float, length: int) -> float:
    """line -= factor * pivots. Returns its squared norm."""
    squares, whole = splat(0.0), length - length % LANES
    for start in range(0, whole, LANES):
        entries = load(line, start) - load(pivots, start) * factor
        store(line, start, entries)
        squares += entries * entries
    norm = lane_sum(squares)
    for row in range(whole, length):
        line[row] -= pivots[row] * factor
        norm += line[row] ** 2
    return norm


@kernel
def add_rows(tableau: Tableau, cuts: Cuts) -> None:
    """Append rows, each with its slack in the basis."""
    inverse, columns = tableau.inverse, len(tableau.cost)
    for cut in range(len(cuts.least)):
        row = tableau.counts[ROWS]
        tableau.counts[ROWS] += 1
        _copy_cut(cuts, cut, tableau.cuts, row)
        line, value = inverse[row], float(limit_of(cuts, cut))
        line[:row] = 0
        inverse[:row, row] = 0
        line[row] = norm = 1.0
        for place in range(row):
            variable = tableau.basic[place]
            if variable < columns and is_in_row(tableau.choices, variable, cuts, cut):
                value -= tableau.value[place]
                norm = 1 + _subtract(line, inverse[place], 1.0, row)
        tableau.basic[row], tableau.reduced[columns + row] = columns + row, 0
        tableau.value[row], tableau.norm[row] = value, norm
        tableau.counts[WORK] += 10 * row


@kernel
def drop_rows(tableau: Tableau, least_slack: float) -> None:
    """Drop the rows whose slack is in the basis with at least this value."""
    inverse, basic, columns = tableau.inverse, tableau.basic, len(tableau.cost)
    for place in range(tableau.counts[ROWS] - 1, -1, -1):
        row, last = basic[place] - columns, tableau.counts[ROWS] - 1
        if row < len(tableau.rows_of) or tableau.value[place] < least_slack:
            continue
        for entry in range(last + 1):
            inverse[place, entry] = inverse[last, entry]
        basic[place] = basic[last]
        tableau.value[place], tableau.norm[place] = tableau.value[last], tableau.norm[last]
        for other in range(last):
            inverse[other, row] = inverse[other, last]
            if basic[other] == columns + last:
                basic[other] = columns + row
        _copy_cut(tableau.cuts, last, tableau.cuts, row)
        tableau.reduced[columns + row] = tableau.reduced[columns + last]
        tableau.counts[ROWS] = last
        tableau.counts[WORK] += 3 * last


@inlined
def _copy_cut(source: Cuts, cut: int, target: Cuts, row: int) -> None:
    for word in range(source.cluster.shape[1]):
        target.cluster[row, word] = source.cluster[cut, word]
    target.least[row] = source.least[cut]
