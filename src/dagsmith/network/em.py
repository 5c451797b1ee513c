"""Parameters from a table with missing cells, by EM (Dempster, Laird and Rubin 1977)."""

import math
from collections.abc import Sequence

import numpy as np

from dagsmith.data.table import Table
from dagsmith.network.estimates import Estimate, Estimator
from dagsmith.network.exact.job import DRAW, STATISTICS
from dagsmith.network.exact.layout import Layout, lay_out
from dagsmith.network.exact.solver import solve
from dagsmith.network.families import Family
from dagsmith.network.model import Model
from dagsmith.network.rowwise import blocks
from dagsmith.runtime.arrays import Floats

_MOST_ROUNDS = 200
# In log-likelihood for each observed cell.
_TOLERANCE = 1e-8
# Every row is solved in every round, so each may take far less than a query.
_MOST_ENTRIES_A_ROW = 2**15
_SWEEPS = 3


def maximise_expectation(
    table: Table, families: Sequence[Family], start: Sequence[Estimate], estimator: Estimator
) -> tuple[list[Estimate], str]:
    """Improve on `start`, in which no probability may be zero. Also says what was done."""
    estimates, columns = list(start), {column.name: column for column in table.variables}
    missing = table.missing
    least_gain = _TOLERANCE * (table.rows * len(columns) - missing)
    previous, ending = -np.inf, f"had not settled after {_MOST_ROUNDS} rounds"
    for count in range(1, _MOST_ROUNDS + 1):
        model = Model(each.node for each in estimates)
        layout, total, sums, drawn = lay_out(model), 0.0, np.zeros(1), 0
        centres = np.array(
            [0 if columns[each].states else columns[each].mean for each in model.order]
        )
        for part, cells in blocks(model, columns, table.rows):
            job = solve(
                layout, cells, STATISTICS, most_entries=_MOST_ENTRIES_A_ROW, centres=1.0 * centres
            )
            sums = sums + job.statistics
            if (is_large := np.isnan(job.log_evidence)).any():
                filled = draw_missing(layout, np.compress(is_large, cells, 1), part.start)
                sums += solve(layout, filled, STATISTICS, centres=1.0 * centres).statistics
            total, drawn = total + job.log_evidence[~is_large].sum(), drawn + int(is_large.sum())
        statistics = []
        for family in families:
            first = job.places[model.places[family.child.name]]
            statistics.append(sums[first : first + math.prod(family.shape)].reshape(family.shape))
        estimates = estimator.estimate(families, statistics)
        if abs(total - previous) <= least_gain or (drawn and count > _MOST_ROUNDS / 20):
            ending = f"settled after {count} rounds"
            break
        previous = total
    if drawn:
        ending = f"ran {count} rounds, with draws in place of expectations in {drawn:,} rows"
    return estimates, f"{missing:,} missing cells were estimated by EM, which {ending}"


def draw_missing(layout: Layout, cells: Floats, seed: int) -> Floats:
    """The rows with every hole drawn from its posterior.

    Where that is too large a problem, blocks of the holes are drawn in turn, given the rest.
    """
    everything, generator = range(len(cells)), np.random.default_rng(seed)

    def draw(rows: Floats) -> Floats:
        key = int(generator.integers(2**62))
        job = solve(layout, rows, DRAW, everything, most_entries=_MOST_ENTRIES_A_ROW, seed=key)
        return job.cells

    filled = draw(cells.copy())
    if not (is_large := np.isnan(filled).any(axis=0)).any():
        return filled
    partial = np.compress(is_large, cells, 1)
    is_hole = np.isnan(partial)
    # Without evidence below it, a node is drawn from its own table, which always fits.
    state = np.full(partial.shape, np.nan)
    for node in everything:
        state[node] = partial[node]
        if is_hole[node].any():
            solve(layout, state, DRAW, [node], seed=int(generator.integers(2**62)))
    for parts in (2, 4, 8, 16, 64) * _SWEEPS:
        turns = generator.integers(parts, size=len(cells))
        for turn in range(parts):
            drawn = draw(np.where(is_hole & (turns == turn)[:, None], np.nan, state))
            state = np.where(np.isnan(drawn), state, drawn)
    filled[:, is_large] = state
    return filled
