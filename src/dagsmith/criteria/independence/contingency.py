"""G-squared and Pearson's X-squared, summed over the strata of the given columns."""

from typing import NamedTuple

import numpy as np

from dagsmith.criteria.discrete.census import Census, tabulate
from dagsmith.criteria.discrete.partition import FAMILY, split_family, tally_states
from dagsmith.criteria.discrete.rows import MOST_PACKED_STATES
from dagsmith.criteria.independence.level import (
    ABOVE,
    DF,
    STATISTIC,
    UNKNOWN,
    Level,
    new_level,
    recall,
    remember,
)
from dagsmith.criteria.independence.tails import log_chi_square_tail
from dagsmith.runtime.arrays import Floats, Ints, Longs
from dagsmith.runtime.bits import popcount, widen
from dagsmith.runtime.compile import inlined, routine

_LEAST_ROWS_A_CELL = 5
_MOST_CELLS = 1e250


class ContingencyTester(NamedTuple):
    """The census has the table of n ln n."""

    outcome: Floats
    level: Level
    is_pearson: bool
    is_adjusted: bool
    census: Census
    prefix: Ints
    counts: Longs


def new_contingency_tester(
    census: Census, alpha: float, is_pearson: bool, is_adjusted: bool
) -> ContingencyTester:
    arity = census.rows.arity
    room = max(MOST_PACKED_STATES * 2 * len(census.weight), int(np.sort(arity)[-2:].prod()))
    prefix, counts = np.zeros(len(arity), np.int32), np.empty(room, np.int64)
    return ContingencyTester(
        np.zeros(2), new_level(alpha), is_pearson, is_adjusted, census, prefix, counts
    )


@routine
def is_dependent(tester: ContingencyTester, x: int, y: int, given: Ints) -> bool:
    census, arity = tester.census, tester.census.rows.arity
    configurations = 1.0
    for place in range(len(given)):
        tester.prefix[place] = given[place]
        configurations = min(configurations * arity[given[place]], _MOST_CELLS)
    tester.prefix[len(given)] = x
    tester.outcome[STATISTIC] = tester.outcome[DF] = 0.0
    rows = len(census.terms.values) - 1
    if tester.is_adjusted and rows < _LEAST_ROWS_A_CELL * configurations * arity[x] * arity[y]:
        return False

    prefix = tester.prefix[: len(given) + 1]
    stride = tabulate(census, prefix, y, configurations * arity[x], tester.counts)
    if stride:
        _add_strata(tester, census.weight, int(configurations), arity[x], arity[y], stride)
    else:
        _add_occupied_strata(tester, x, y, given)
    if not tester.is_adjusted:
        tester.outcome[DF] = configurations * (arity[x] - 1) * (arity[y] - 1)
    statistic = tester.outcome[STATISTIC] = max(tester.outcome[STATISTIC], 0.0)
    side = recall(tester.level, statistic, tester.outcome[DF])
    if side == UNKNOWN:
        side = remember(tester.level, statistic, tester.outcome[DF], strength(tester))
    return side == ABOVE


@routine
def strength(tester: ContingencyTester) -> float:
    log_p = log_chi_square_tail(tester.outcome[STATISTIC], tester.outcome[DF])
    return tester.level.log_alpha - log_p


@inlined
def _add_occupied_strata(tester: ContingencyTester, x: int, y: int, given: Ints) -> None:
    """For tables too large to lay out whole: one stratum at a time, with the x that occur in it."""
    partition, rows = tester.census.partition, tester.census.rows
    bounds, states = partition.bounds[FAMILY], rows.arity[y]
    for group in range(split_family(partition, rows, x, given)):
        first = widen(partition.groups[group])
        cells = widen(partition.groups[group + 1]) - first
        if cells < 2:
            continue
        for index in range(cells * states):
            tester.counts[index] = 0
        for cell in range(cells):
            start, stop = bounds[first + cell], bounds[first + cell + 1]
            if states > MOST_PACKED_STATES:
                codes = rows.codes[rows.location[y]]
                seen = tally_states(partition, rows, FAMILY, start, stop, codes, np.bool_(True))
                for state in partition.seen[:seen]:
                    tester.counts[state * cells + cell] = partition.tally[state]
                    partition.tally[state] = 0
                continue
            for entry in range(start, stop):
                word, mask = partition.word[FAMILY, entry], partition.mask[FAMILY, entry]
                for state in range(states):
                    count = popcount(mask & rows.planes[rows.location[y] + state, word])
                    tester.counts[state * cells + cell] += count << rows.shift[word]
        _add_strata(tester, partition.weight[first:], widen(1), cells, states, cells)


@inlined
def _add_strata(
    tester: ContingencyTester, weight: Longs, strata: int, xs: int, ys: int, stride: int
) -> None:
    """Cell `x * strata + stratum` has its `weight`, and its count of y `y * stride` further on."""
    terms, counts = tester.census.terms.values, tester.counts
    statistic, df = 0.0, 0
    for stratum in range(strata):
        total, xs_seen, ys_seen, information, pearson = 0, 0, 0, 0.0, 0.0
        for x in range(xs):
            count = weight[np.uint64(x * strata + stratum)]
            total, xs_seen = total + count, xs_seen + (count > 0)
            information -= terms[np.uint64(count)]
        if xs_seen < 2:
            continue
        for y in range(ys):
            margin, inner = 0, 0.0
            for x in range(xs):
                cell = x * strata + stratum
                count = counts[np.uint64(y * stride + cell)]
                margin += count
                if tester.is_pearson:
                    inner += count * (count / max(weight[cell], 1))
                else:
                    inner += terms[np.uint64(count)]
            ys_seen += margin > 0
            if tester.is_pearson:
                pearson += inner / max(margin, 1)
            else:
                information += inner - terms[np.uint64(margin)]
        if ys_seen > 1:
            df += (xs_seen - 1) * (ys_seen - 1)
            statistic += (
                total * (pearson - 1) if tester.is_pearson else 2 * (information + terms[total])
            )
    tester.outcome[STATISTIC] += statistic
    tester.outcome[DF] += df
