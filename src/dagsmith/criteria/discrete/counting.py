"""The discrete scorer: one family's score, and those of all its one-parent extensions."""

import math
from typing import NamedTuple

import numpy as np

from dagsmith.criteria.discrete.partition import FAMILY, Partition, split_family, tally_states
from dagsmith.criteria.discrete.rows import MOST_PACKED_STATES, PackedRows
from dagsmith.criteria.discrete.terms import CELLS, MARGINS, Terms, find_table, lane_terms, term
from dagsmith.criteria.discrete.tiles import Tiles, fill_tiles
from dagsmith.runtime.arrays import Floats, Ints, Longs
from dagsmith.runtime.bits import widen
from dagsmith.runtime.compile import inlined, routine
from dagsmith.runtime.lanes import LANES, load, popcounts, splat, store

# Configurations are counted in floating point, and capped so that priors stay above zero.
_MOST_CONFIGURATIONS = 1e250

LOADED = np.dtype(
    [
        ("child", np.int64),
        ("parents", np.int64),
        ("configurations", np.float64),
        ("fit", np.float64),  # The score before penalties.
        ("mixed", np.int64),  # How many groups `mixed_groups` lists.
        ("mixed_terms", np.float64),
        ("settled", np.float64),  # What the other groups add to any extension.
        ("largest", np.int64),
    ]
)


class Formula(NamedTuple):
    """A cell's Dirichlet prior is `per_cell`, plus an equal share of `shared`.

    If `is_sparse`, only the configurations that occur get a share. With `regret_rows`, the penalty
    includes the regret of qNML for so many rows.
    """

    per_cell: float = 0.0
    shared: float = 0.0
    per_parameter: float = 0.0
    per_parent: float = 0.0
    is_sparse: float = 0.0
    regret_rows: float = 0.0


class CountingScorer(NamedTuple):
    """A group of cells is mixed if splitting it further can change what it adds to the score."""

    formula: Formula
    rows: PackedRows
    partition: Partition
    tiles: Tiles
    terms: Terms
    loaded: np.ndarray
    mixed_groups: Longs
    mixed_weight: Longs
    margins: Longs  # [state][lane]; all zero between uses.
    lane_sums: Floats  # [CELLS or MARGINS][lane]
    entropy: Floats  # Of each column within the mixed groups, in all rows together.
    best_fit: Floats  # By child: no parent set has a higher log-likelihood.


@routine
def focus(scorer: CountingScorer, columns: Ints) -> None:
    fill_tiles(scorer.tiles, scorer.rows, columns)


@routine
def load_family(scorer: CountingScorer, child: int, parents: Ints) -> float:
    partition, terms, family = scorer.partition, scorer.terms, scorer.loaded[0]
    groups = split_family(partition, scorer.rows, child, parents)
    configurations = 1.0
    for parent in parents:
        configurations = min(configurations * scorer.rows.arity[parent], _MOST_CONFIGURATIONS)
    states = scorer.rows.arity[child]
    if scorer.formula.is_sparse:
        configurations = float(groups)
    cell_prior, margin_prior = _priors(scorer.formula, configurations, states)

    largest = 0
    for group in range(groups):
        weight = 0
        for cell in range(partition.groups[group], partition.groups[group + 1]):
            weight += partition.weight[cell]
        scorer.mixed_weight[group] = weight
        largest = max(largest, weight)
    cell_table = find_table(terms, CELLS, cell_prior, largest)
    margin_table = find_table(terms, MARGINS, margin_prior, largest)

    fit, mixed_terms, mixed = 0.0, 0.0, 0
    for group in range(groups):
        first, last = partition.groups[group], partition.groups[group + 1]
        weight = scorer.mixed_weight[group]
        if weight == 1 or (cell_prior == 0 and last == first + 1):
            continue
        margin_term = term(terms, margin_table, margin_prior, weight)
        for cell in range(first, last):
            fit += term(terms, cell_table, cell_prior, partition.weight[cell])
        fit -= margin_term
        mixed_terms += margin_term
        scorer.mixed_groups[mixed], scorer.mixed_weight[mixed] = group, weight
        mixed += 1

    family.child, family.parents, family.configurations = child, len(parents), configurations
    family.mixed, family.mixed_terms, family.largest = mixed, mixed_terms, largest
    # A lone row has probability 1 / states under any symmetric prior.
    family.settled = 0.0 if cell_prior == 0 else (mixed - groups) * math.log(states)
    family.fit = fit + family.settled
    return family.fit - _penalty(scorer.formula, configurations, states, len(parents))


@routine
def score_extensions(scorer: CountingScorer, first: int, out: Floats) -> None:
    tiles, family = scorer.tiles, scorer.loaded[0]
    states = scorer.rows.arity[family.child]
    arity, cell_table, margin_table = 0, 0, 0
    cell_prior, margin_prior, offset = 0.0, 0.0, 0.0
    for tile in range(tiles.used[0]):
        if tiles.columns[tile, tiles.width[tile] - 1] < first:
            continue
        if arity != scorer.rows.arity[tiles.columns[tile, 0]]:
            arity = scorer.rows.arity[tiles.columns[tile, 0]]
            configurations = family.configurations * arity
            cell_prior, margin_prior = _priors(scorer.formula, configurations, states)
            cell_table = find_table(scorer.terms, CELLS, cell_prior, family.largest)
            margin_table = find_table(scorer.terms, MARGINS, margin_prior, family.largest)
            penalty = _penalty(scorer.formula, configurations, states, family.parents + 1)
            offset = family.settled - penalty
        if arity <= MOST_PACKED_STATES:
            _sum_tile(scorer, tile, arity, (cell_table, margin_table), (cell_prior, margin_prior))
        else:
            _sum_column(scorer, tile, (cell_table, margin_table), (cell_prior, margin_prior))
        for lane in range(tiles.width[tile]):
            column, margins = tiles.columns[tile, lane], scorer.lane_sums[LANES + lane]
            out[column] = scorer.lane_sums[lane] - margins + offset
            scorer.entropy[column] = family.mixed_terms - margins


@inlined
def _sum_tile(
    scorer: CountingScorer,
    tile: int,
    arity: int,
    tables: tuple[int, int],
    priors: tuple[float, float],
) -> None:
    """Fill `lane_sums` for a tile, by AND and popcount across its columns."""
    partition, terms, margins = scorer.partition, scorer.terms, scorer.margins
    words, masks, bounds = partition.word[FAMILY], partition.mask[FAMILY], partition.bounds[FAMILY]
    cell_sums, margin_sums = splat(0.0), splat(0.0)
    for mixed in range(scorer.loaded[0].mixed):
        group, weight = scorer.mixed_groups[mixed], scorer.mixed_weight[mixed]
        for cell in range(partition.groups[group], partition.groups[group + 1]):
            rest = splat(partition.weight[cell])
            for state in range(arity):
                counts = rest
                if state < arity - 1:
                    plane = scorer.tiles.start[tile] + state * len(scorer.rows.shift) * LANES
                    counts = splat(0)
                    for entry in range(bounds[cell], bounds[cell + 1]):
                        shared = (
                            load(scorer.tiles.bits, plane + words[entry] * LANES) & masks[entry]
                        )
                        counts += popcounts(shared) << scorer.rows.shift[words[entry]]
                    rest -= counts
                cell_sums += lane_terms(terms, tables[CELLS], priors[CELLS], counts, weight)
                store(margins, state * LANES, load(margins, state * LANES) + counts)
        for state in range(arity):
            counts = load(margins, state * LANES)
            margin_sums += lane_terms(terms, tables[MARGINS], priors[MARGINS], counts, weight)
            store(margins, state * LANES, splat(0))
    store(scorer.lane_sums, CELLS * LANES, cell_sums)
    store(scorer.lane_sums, MARGINS * LANES, margin_sums)


@inlined
def _sum_column(
    scorer: CountingScorer, tile: int, tables: tuple[int, int], priors: tuple[float, float]
) -> None:
    """Fill the first lane of `lane_sums` for a column of many states, row by row."""
    partition, rows = scorer.partition, scorer.rows
    codes = rows.codes[scorer.tiles.columns[tile, 0]]
    scorer.lane_sums[CELLS * LANES] = scorer.lane_sums[MARGINS * LANES] = 0.0
    for mixed in range(scorer.loaded[0].mixed):
        group = scorer.mixed_groups[mixed]
        first, last = widen(partition.groups[group]), widen(partition.groups[group + 1])
        # Each cell in turn, and then all of them together.
        for cell in range(first, last + 1):
            side, start, stop = (CELLS, cell, cell + 1) if cell < last else (MARGINS, first, last)
            entries = partition.bounds[FAMILY, start], partition.bounds[FAMILY, stop]
            seen = tally_states(partition, rows, FAMILY, *entries, codes, np.bool_(True))
            for state in partition.seen[:seen]:
                found = term(scorer.terms, tables[side], priors[side], partition.tally[state])
                scorer.lane_sums[side * LANES] += found
                partition.tally[state] = 0


@routine
def superset_ceiling(scorer: CountingScorer) -> float:
    family = scorer.loaded[0]
    states = scorer.rows.arity[family.child]
    fit = scorer.best_fit[family.child]
    if _priors(scorer.formula, 1.0, states)[CELLS] > 0:
        # The first row of each occupied cell has probability at most 1 / states, and further
        # parents only make more cells (de Campos and Ji 2011).
        fit = min(fit, -scorer.partition.cells[FAMILY] * math.log(states))
    return fit - _penalty(scorer.formula, 2 * family.configurations, states, family.parents + 1)


@routine
def is_futile(scorer: CountingScorer, column: int, margin: float) -> bool:
    """The entropy rules of de Campos, Scanagatta, Corani and Zaffalon (2018).

    What a column adds to the likelihood is at most its own entropy, and at most what the child
    has left to gain. Both fall as parents are added, while the penalty rises.
    """
    family, formula = scorer.loaded[0], scorer.formula
    states, arity = scorer.rows.arity[family.child], scorer.rows.arity[column]
    if _priors(formula, 1.0, states)[CELLS] > 0 or formula.regret_rows:
        return arity == 1 or states == 1
    gain = min(scorer.entropy[column], scorer.best_fit[family.child] - family.fit)
    return arity == 1 or gain + margin <= _penalty(
        formula, family.configurations * (arity - 1), states, 1
    )


@inlined
def _priors(formula: Formula, configurations: float, states: int) -> tuple[float, float]:
    cell_prior = formula.per_cell + formula.shared / (configurations * states)
    return cell_prior, formula.per_cell * states + formula.shared / configurations


@inlined
def _penalty(formula: Formula, configurations: float, states: int, parents: int) -> float:
    penalty = formula.per_parameter * configurations * (states - 1) + formula.per_parent * parents
    if formula.regret_rows:
        rows = formula.regret_rows
        penalty += regret(rows, configurations * states) - regret(rows, configurations)
    return penalty


@routine
def regret(rows: float, cells: float) -> float:
    """Of a multinomial's normalised maximum likelihood (Szpankowski and Weinberger 2012)."""
    if cells == 1:
        return 0.0
    ratio = cells / rows
    excess = 2 / ratio / (math.sqrt(1 + 4 / ratio) + 1)
    a_row = math.log(ratio) + (ratio + 2) * math.log1p(excess) - 1 / (1 + excess)
    return rows * a_row - math.log(1 + excess + 2 / ratio) / 2
