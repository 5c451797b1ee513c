"""The simplex method, dual and primal, and the bound that its multipliers prove.

No proof rests on the method's accuracy. Any multipliers of the right sign give a valid bound,
and `appraise` works that out afresh from the costs.
"""

import numpy as np

from dagsmith.runtime.arrays import Flags, Floats, Longs
from dagsmith.runtime.bits import is_raised, lowest_bit, widen
from dagsmith.runtime.chance import scramble
from dagsmith.runtime.compile import inlined, kernel, routine
from dagsmith.runtime.lanes import LANES, lesser_lanes, load, store
from dagsmith.search.exact.lp.tableau import (
    NEGLIGIBLE,
    ROWS,
    SMALLEST_PIVOT,
    WORK,
    Tableau,
    combine,
    exchange,
    express,
    limit_of,
)

FEASIBLE = 1e-7
_DUAL_SLACK = 1e-10
_ROUNDING = 1e-14  # Of a sum, relative to the size of its terms.
_NOBODY = -1


@kernel
def install(tableau: Tableau, columns: Longs, binding: Flags) -> None:
    """From the basis of all slacks, put these columns in place of the binding rows' slacks."""
    rows, offset = tableau.counts[ROWS], len(tableau.cost)
    for column in columns:
        express(tableau, column)
        best, largest = _NOBODY, SMALLEST_PIVOT
        for place in range(rows):
            size = abs(tableau.by_place[place])
            if size > largest and tableau.basic[place] >= offset and binding[place]:
                best, largest = place, size
        if best != _NOBODY:
            exchange(tableau, best, column)


@kernel
def reprice(tableau: Tableau, floor: float) -> None:
    """Work out the reduced costs from the basis. A `floor` of zero makes it dual feasible, as if
    some columns cost more than they do."""
    rows, columns, multipliers = tableau.counts[ROWS], len(tableau.cost), tableau.by_row
    multipliers[:rows] = 0
    for place in range(rows):
        if tableau.basic[place] < columns:
            cost, line = tableau.choices.cost[tableau.basic[place]], tableau.inverse[place]
            for row in range(rows):
                multipliers[row] -= cost * line[row]
    combine(tableau, multipliers)
    for column in range(columns):
        tableau.reduced[column] = max(tableau.cost[column] + tableau.combined[column], floor)
    for row in range(rows):
        is_free = tableau.cuts.least[row] == 0 or multipliers[row] > floor
        tableau.reduced[columns + row] = multipliers[row] if is_free else floor
    tableau.counts[WORK] += rows * rows // 8


@kernel
def revalue(tableau: Tableau, jitter: float) -> None:
    """Work out the values from the basis. A `jitter` breaks the ties that stall primal steps."""
    rows, limits = tableau.counts[ROWS], tableau.by_row
    for row in range(rows):
        limits[row] = limit_of(tableau.cuts, row)
    for place in range(rows):
        value, line = 0.0, tableau.inverse[place]
        for row in range(rows):
            value += line[row] * limits[row]
        if not _is_fixed(tableau, tableau.basic[place]):
            value += jitter * (1 + scramble(place) / 2.0**63)
        tableau.value[place] = value
    tableau.counts[WORK] += rows * rows


@kernel
def iterate(
    tableau: Tableau, is_dual: bool, cutoff: float, most_steps: int, stop_flag: Longs
) -> tuple[bool, float]:
    """Take steps to the optimum, unless dual steps pass `cutoff` first.

    Returns whether it is reached, and the objective: infinite if there is no solution.
    """
    reduced, columns, objective = tableau.reduced, len(tableau.cost), 0.0
    for place in range(tableau.counts[ROWS]):
        if tableau.basic[place] < columns:
            objective += tableau.choices.cost[tableau.basic[place]] * tableau.value[place]
    for _ in range(most_steps):
        place, entering = (_leaving(tableau), _NOBODY) if is_dual else _improving(tableau)
        if place == _NOBODY:
            return True, objective
        if (is_dual and objective > cutoff) or is_raised(stop_flag):
            break
        excess = tableau.value[place]
        for row in range(tableau.counts[ROWS]):
            entry = tableau.inverse[place, row]
            tableau.by_row[row] = 0 if abs(entry) < NEGLIGIBLE else entry if excess > 0 else -entry
        combine(tableau, tableau.by_row)
        if is_dual:
            entering = _entering(tableau)
        if entering == _NOBODY:  # The objective rises for ever along this ray.
            _shift(tableau, 2 * (abs(cutoff) + 1) / abs(excess))
            return False, np.inf
        step = (max(reduced[entering], 0.0) if is_dual else reduced[entering]) / tableau.combined[
            entering
        ]
        _shift(tableau, step)
        objective += step * abs(excess)
        reduced[entering] = 0
        express(tableau, entering)
        exchange(tableau, place, entering)
    return False, objective


@routine
def _shift(tableau: Tableau, step: float) -> None:
    reduced, columns, rows = tableau.reduced, len(tableau.cost), tableau.counts[ROWS]
    if step != 0:
        for tile in range(0, columns, LANES):
            store(reduced, tile, load(reduced, tile) - load(tableau.combined, tile) * step)
        for slack in range(columns, columns + rows):
            reduced[slack] -= tableau.combined[slack] * step
    tableau.counts[WORK] += 200 + columns // 3 + 6 * rows


@inlined
def _is_fixed(tableau: Tableau, variable: int) -> bool:
    if variable < len(tableau.cost):
        return tableau.cost[variable] == np.inf
    return tableau.cuts.least[variable - len(tableau.cost)] == 0


@routine
def _improving(tableau: Tableau) -> tuple[int, int]:
    """A primal step: the place that blocks the variable of least reduced cost, and that."""
    entering, least = _NOBODY, -10 * _DUAL_SLACK
    for variable in range(len(tableau.cost) + tableau.counts[ROWS]):
        if tableau.reduced[variable] < least and not _is_fixed(tableau, variable):
            entering, least = variable, tableau.reduced[variable]
    if entering == _NOBODY:
        return _NOBODY, _NOBODY
    express(tableau, widen(entering))
    best, shortest = _NOBODY, np.inf
    for place in range(tableau.counts[ROWS]):
        pivot = tableau.by_place[place]
        if abs(pivot) > SMALLEST_PIVOT and (pivot > 0 or _is_fixed(tableau, tableau.basic[place])):
            # The addend favours a large pivot among ratios that tie.
            ratio = (max(tableau.value[place], 0.0) + FEASIBLE / 100) / abs(pivot)
            if ratio < shortest:
                best, shortest = place, ratio
    return best, entering


@inlined
def _leaving(tableau: Tableau) -> int:
    """The place of the steepest edge among the variables that are out of bounds."""
    best, steepest = _NOBODY, 0.0
    for place in range(tableau.counts[ROWS]):
        value = tableau.value[place]
        is_steeper = value * value > steepest * tableau.norm[place] and abs(value) > FEASIBLE
        if is_steeper and (value < 0 or _is_fixed(tableau, tableau.basic[place])):
            best, steepest = place, value * value / tableau.norm[place]
    return best


@inlined
def _entering(tableau: Tableau) -> int:
    """Harris's ratio test: the largest pivot among those whose ratio is nearly the least."""
    reduced, pivots, columns = tableau.reduced, tableau.combined, len(tableau.cost)
    longest, found = 1e30, 0
    for tile in range(0, columns, LANES):
        hits = lesser_lanes(load(reduced, tile), load(pivots, tile) * longest)
        while hits:
            longest, found = _consider(tableau, tile + lowest_bit(hits), longest, found)
            hits &= hits - 1
    for row in range(len(tableau.rows_of), tableau.counts[ROWS]):
        longest, found = _consider(tableau, columns + row, longest, found)
    best, largest = _NOBODY, 0.0
    for variable in tableau.listed[:found]:
        if pivots[variable] > largest and reduced[variable] <= longest * pivots[variable]:
            best, largest = variable, pivots[variable]
    return best


@inlined
def _consider(tableau: Tableau, variable: int, longest: float, found: int) -> tuple[float, int]:
    reduced, pivot = max(tableau.reduced[variable], 0.0), tableau.combined[variable]
    if pivot <= SMALLEST_PIVOT or reduced >= longest * pivot:
        return longest, found
    tableau.listed[found] = variable
    return min(longest, (reduced + _DUAL_SLACK) / pivot), found + 1


@kernel
def appraise(tableau: Tableau, duals: Floats) -> float:
    """A lower bound on the cost of every network of these columns, by Lagrangian relaxation.

    Sets `combined` to what each column would add to the bound. The basis plays no part.
    """
    choices, multipliers = tableau.choices, tableau.by_row
    size, extra = len(choices.first) - 1, tableau.combined
    bound = magnitude = 0.0
    for row in range(len(duals)):
        multipliers[row] = duals[row] if row >= size and 0 < duals[row] < 1e30 else 0.0
        limit = limit_of(tableau.cuts, row)
        bound -= multipliers[row] * limit
        magnitude += multipliers[row] * (2 * limit + tableau.cuts.least[row])
    combine(tableau, multipliers)
    for node in range(size):
        least = np.inf
        for column in range(choices.first[node], choices.first[node + 1]):
            extra[column] += tableau.cost[column]
            least = min(least, extra[column])
        if least == np.inf:
            return np.inf
        for column in range(choices.first[node], choices.first[node + 1]):
            extra[column] -= least
        bound += least
    tableau.counts[WORK] += 2 * len(tableau.cost)
    return bound - _ROUNDING * (magnitude + abs(bound))
