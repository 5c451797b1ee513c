"""What is known about families already met: their scores and their best single changes.

The search revisits the same few families of a node again and again, so most steps of grow-shrink
are look-ups. Each child owns its slots, and a family overwrites whichever one its key selects.
"""

import math
from typing import NamedTuple

import numpy as np

from dagsmith.criteria.correlation import VARIANCE_FLOOR
from dagsmith.criteria.regression import (
    RegressionScorer,
    load_family,
    project,
    score_extensions,
    score_removals,
)
from dagsmith.knowledge.rules import ParentRules
from dagsmith.runtime.arrays import Bytes, Flags, Floats, Ints, Longs
from dagsmith.runtime.compile import inlined, routine
from dagsmith.search.problem import TIE

# What a column is to a family. From WANTED up, adding it would raise the score: the higher the
# rank, the more.
UNWANTED, PARENT, REQUIRED, WANTED = range(4)
NOBODY = -1

_BYTES = 2**27
_FEWEST_WAYS, _MOST_WAYS = 8, 1024
_BITS_OF_ONE = 0x3F800000  # In single precision.


class Memo(NamedTuple):
    optional: Flags  # [child, column]: neither required nor forbidden.
    parent_limit: int
    surcharge: Floats  # One entry: a price on each arc that steers choices but is in no score.
    ways: int  # Slots for each child; a power of two.
    keys: Longs  # By slot, like all below. Zero when empty.
    scores: Floats
    surplus: Ints  # The parent to drop next, or NOBODY.
    ranks: Bytes  # [slot, column]; filled only where there is no surplus.


def new_memo(rules: ParentRules, parent_limit: int) -> Memo:
    size = rules.size
    ways = 2 ** min(size, int(math.log2(min(max(_BYTES / size**2, _FEWEST_WAYS), _MOST_WAYS))))
    return Memo(
        optional=rules.optional_arcs(),
        parent_limit=parent_limit,
        surcharge=np.zeros(1),
        ways=ways,
        keys=np.zeros(size * ways, np.int64),
        scores=np.empty(size * ways),
        surplus=np.empty(size * ways, np.int32),
        ranks=np.empty((size * ways, size), np.uint8),
    )


def set_surcharge(memo: Memo, surcharge: float) -> None:
    """Change the price on arcs, and forget the choices made at the old one."""
    if surcharge != memo.surcharge[0]:
        memo.surcharge[0] = surcharge
        memo.keys.fill(0)


@routine
def study(
    memo: Memo, slot: int, scorer: RegressionScorer, child: int, parents: Ints, scratch: Floats
) -> None:
    """Fill in a slot. A family one over the limit must drop a parent, which makes a swap."""
    score = memo.scores[slot] = load_family(scorer, child, parents)
    ranks, optional, count = memo.ranks[slot], memo.optional[child], len(parents)
    surcharge = memo.surcharge[0]

    score_removals(scorer, scratch)
    surplus, best = NOBODY, -math.inf if count > memo.parent_limit else score - surcharge + TIE
    for place in range(count):
        if optional[parents[place]] and scratch[place] > best:
            surplus, best = parents[place], scratch[place]
    memo.surplus[slot] = surplus
    if surplus != NOBODY:
        return  # Nothing grows from a family that can shrink, and ranking is the costly part.

    if count + 1 == len(scorer.parents):
        for column in range(len(ranks)):
            ranks[column] = UNWANTED
    elif scorer.formula.determinant_weight == 0:
        project(scorer)
        _rank_by_correlation(scorer, count, surcharge, optional, ranks)
    else:
        score_extensions(scorer, 0, scratch)
        for column in range(len(ranks)):
            ranks[column] = _rank(1 + scratch[column] - score - surcharge, optional[column])
    for parent in parents:
        ranks[parent] = PARENT if optional[parent] else REQUIRED


@inlined
def _rank_by_correlation(
    scorer: RegressionScorer, count: int, surcharge: float, optional: Flags, ranks: Bytes
) -> None:
    """Compare explained with unexplained variance: with no logarithm, the loop vectorises."""
    formula, residual = scorer.formula, scorer.residual[count]
    penalty = formula.constant[count] - formula.constant[count + 1] + surcharge + TIE
    break_even = math.expm1(penalty / formula.weight[count])
    variances, covariances = scorer.variance[count], scorer.covariance[count]
    for column in range(len(ranks)):
        variance = variances[column]
        unexplained = max(residual * variance - covariances[column] ** 2, VARIANCE_FLOOR * variance)
        explained = residual * variance - unexplained
        ratio = np.float32(explained) / np.float32(unexplained * break_even)
        ranks[column] = _rank(ratio, optional[column] & (variance > VARIANCE_FLOOR))


@inlined
def _rank(ratio: float | np.float32, addable: bool) -> np.int32:
    """UNWANTED up to a ratio of one, then eight ranks to each doubling, read off a float's bits."""
    bits = np.float32(ratio).view(np.int32)
    rank = min(np.int32(WANTED + ((bits - _BITS_OF_ONE) >> 20)), np.int32(255))
    return rank if addable & (bits > _BITS_OF_ONE) else np.int32(UNWANTED)
