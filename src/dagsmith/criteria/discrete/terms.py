"""What a count adds to a score, looked up where it can be.

Every discrete score is a sum of terms over the family's cells, less one over its parent
configurations. The term of a count n is ln G(n + prior) - ln G(prior) under a Dirichlet prior,
and n ln n for a likelihood, which a prior of zero stands for.
"""

import math
from typing import NamedTuple

import numpy as np

from dagsmith.runtime.arrays import Floats, Longs
from dagsmith.runtime.compile import inlined, routine
from dagsmith.runtime.lanes import LANES, Lanes, gather, load, store

CELLS, MARGINS = 0, 1

_TABLES_A_SIDE = 61
_LONGEST_TABLE = 8192


class Terms(NamedTuple):
    """Tables of `length` terms each, end to end, of which table t holds `filled[t]` so far.

    BDeu's prior differs from family to family, so its tables are a cache. CELLS and MARGINS
    have their own halves of it: a pass holds one table of each.
    """

    values: Floats
    length: int
    prior: Floats
    filled: Longs
    counts: Longs
    computed: Floats


def likelihood_table(rows: int) -> Floats:
    counts = np.arange(rows + 1.0)
    return counts * np.log(np.maximum(counts, 1))


def new_terms(rows: int, shared_table: Floats | None) -> Terms:
    """Terms for counts up to `rows`: the given likelihood table, or else an empty cache."""
    tables = 2 * _TABLES_A_SIDE
    length = min(rows + 1, _LONGEST_TABLE) if shared_table is None else len(shared_table)
    return Terms(
        values=np.zeros(tables * length) if shared_table is None else shared_table,
        length=length,
        prior=np.zeros(tables),
        filled=np.zeros(tables, np.int64),
        counts=np.zeros(LANES, np.int64),
        computed=np.zeros(LANES),
    )


@routine
def find_table(terms: Terms, side: int, prior: float, largest: int) -> int:
    """Where the terms of `prior` start, for counts up to `largest` or the table's end."""
    if prior == 0:
        return 0
    table = side * _TABLES_A_SIDE + int(abs(math.log(prior)) * 1e4) % _TABLES_A_SIDE
    start = table * terms.length
    if terms.prior[table] != prior:
        terms.prior[table] = prior
        terms.filled[table] = 1
    for count in range(terms.filled[table], min(largest + 1, terms.length)):
        terms.values[start + count] = terms.values[start + count - 1] + math.log(count - 1 + prior)
        terms.filled[table] = count + 1
    return start


@inlined
def term(terms: Terms, table: int, prior: float, count: int) -> float:
    if count < terms.length:
        return terms.values[table + count]
    return math.lgamma(count + prior) - math.lgamma(prior)


@inlined
def lane_terms(terms: Terms, table: int, prior: float, counts: Lanes, largest: int) -> Lanes:
    if largest < terms.length:
        return gather(terms.values, table, counts)
    store(terms.counts, 0, counts)
    _compute_lanes(terms, table, prior)
    return load(terms.computed, 0)


@routine
def _compute_lanes(terms: Terms, table: int, prior: float) -> None:
    for lane in range(len(terms.counts)):
        terms.computed[lane] = term(terms, table, prior, terms.counts[lane])
