"""The search for sets that separate one node from its partners, which all the algorithms share."""

from typing import NamedTuple

import numpy as np

from dagsmith.criteria.independence.tester import Tester, is_dependent, strength
from dagsmith.runtime.arrays import Flags, Ints, Longs
from dagsmith.runtime.bits import is_raised, widen
from dagsmith.runtime.compile import inlined, routine, slicing

# No search gets through the subsets of a larger size.
MOST_GIVEN = 30
CALLS, SEPARATED = range(2)


class Sieve(NamedTuple):
    """One thread's scratch space, around the marginal strengths that all threads share.

    Strengths are kept in single precision, so that those which differ by rounding tie.
    A pair with infinite strength is known to be adjacent. Row r of `separated` is a node, the
    partner that it lost, the size of the separating set, and that set.
    """

    marginal: np.ndarray
    most_given: int
    stop_flag: Longs
    pool: Ints
    partners: Ints
    places: Longs  # Of the given nodes in the pool.
    given: Ints
    tried: Longs  # By partner: all subsets of so many leading members of the pool have failed.
    weakest: np.ndarray  # By partner: the least strength so far.
    separated: Ints
    counts: Longs


class Question(NamedTuple):
    """A partner whose row of `asked` holds the whole subset has been tested from its own side."""

    node: int
    pool: Ints
    asked: Flags
    is_weighed: bool | np.bool_  # Whether `weakest` is kept up to date.


def new_sieve(marginal: np.ndarray, most_given: int, stop_flag: Longs) -> Sieve:
    size = len(marginal)
    return Sieve(
        marginal,
        most_given,
        stop_flag,
        pool=np.zeros(size, np.int32),
        partners=np.zeros(size, np.int32),
        places=np.zeros(MOST_GIVEN, np.int64),
        given=np.zeros(size, np.int32),
        tried=np.zeros(size, np.int64),
        weakest=np.zeros(size, np.float32),
        separated=np.zeros((size, 3 + MOST_GIVEN), np.int32),
        counts=np.zeros(2, np.int64),
    )


@routine
def sift(tester: Tester, sieve: Sieve, question: Question, partners: Ints, size: int) -> int:
    """Try the pool's subsets of one size, until each partner is separated or none is left.

    Returns how many partners remain. They have moved to the front, in their old order.
    """
    pool, places, given = question.pool, sieve.places[:size], sieve.given[:size]
    for place in range(size):
        places[place] = place
    has_more = size <= min(len(pool), sieve.most_given, MOST_GIVEN)
    while has_more and len(partners) and not is_raised(sieve.stop_flag):
        for place in range(size):
            given[place] = pool[places[place]]
        kept = 0
        for partner in partners:
            partners[kept] = partner
            kept += 1
            if _is_due(sieve, question, widen(partner), given):
                sieve.counts[CALLS] += 1
                if not is_dependent(tester, question.node, widen(partner), given):
                    _record(sieve, question.node, widen(partner), given)
                    kept -= 1
                elif question.is_weighed:
                    sieve.weakest[partner] = min(sieve.weakest[partner], strength(tester))
        partners = partners[:kept]
        has_more = _next_subset(places, len(pool))
    return len(partners)


@inlined
def _is_due(sieve: Sieve, question: Question, partner: int, given: Ints) -> bool:
    if sieve.places[len(given) - 1] < sieve.tried[partner]:
        return False
    is_asked = len(question.asked) > 0
    for member in given:
        if member == partner:
            return False
        is_asked = is_asked and question.asked[partner, member]
    return not is_asked and sieve.marginal[question.node, partner] < np.inf


@inlined
def _record(sieve: Sieve, node: int, partner: int, given: Ints) -> None:
    row = sieve.separated[sieve.counts[SEPARATED]]
    sieve.counts[SEPARATED] += 1
    row[0], row[1], row[2] = node, partner, len(given)
    for place in range(len(given)):
        row[3 + place] = given[place]


@inlined
def _next_subset(places: Longs, count: int) -> bool:
    """In lexicographic order, so that successive subsets share their leading members."""
    size = len(places)
    for moved in range(size - 1, -1, -1):
        if places[moved] < count - size + moved:
            places[moved] += 1
            for later in range(moved + 1, size):
                places[later] = places[later - 1] + 1
            return True
    return False


@slicing
def strongest_first(sieve: Sieve, node: int, chosen: Flags, out: Ints) -> Ints:
    """The chosen nodes by falling marginal strength, which is also an order that names cannot
    change. Strong associates separate most, so trying them first ends a search early."""
    return out[: _write_ranked(sieve.marginal[node], node, chosen, out)]


@routine
def _write_ranked(strengths: np.ndarray, node: int, chosen: Flags, out: Ints) -> int:
    count = 0
    for other in range(len(chosen)):
        if chosen[other] and other != node:
            out[count] = other
            count += 1
    gap = count
    while gap > 1:  # Shell's sort.
        gap = max(gap * 5 // 11, 1)
        for start in range(gap, count):
            other, place = out[start], start
            while place >= gap and (strengths[out[place - gap]], other) < (
                strengths[other],
                out[place - gap],
            ):
                out[place] = out[place - gap]
                place -= gap
            out[place] = other
    return count
