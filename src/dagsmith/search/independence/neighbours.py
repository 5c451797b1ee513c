"""Algorithms that find each node's parents and children. A pair stays if both ends keep it."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from dagsmith.criteria.independence.tester import Tester
from dagsmith.runtime.arrays import Flags, Ints
from dagsmith.runtime.bits import widen
from dagsmith.runtime.compile import inlined, kernel, routine
from dagsmith.search.independence.algorithm import ConstraintBased
from dagsmith.search.independence.sieve import MOST_GIVEN, Question, Sieve, sift, strongest_first
from dagsmith.search.independence.skeleton import NOTHING_ASKED, Skeleton


@dataclass(frozen=True)
class _ByNeighbours(ConstraintBased):
    _is_max_min: ClassVar[bool]

    def thin(self, skeleton: Skeleton) -> None:
        shared = (skeleton.joined, NOTHING_ASKED, self._is_max_min)
        skeleton.each(range(skeleton.size), _find_neighbours, *shared)


@dataclass(frozen=True)
class Mmpc(_ByNeighbours):
    """Admits the node whose weakest association, given any subset of those admitted, is the
    strongest (Tsamardinos, Brown and Aliferis 2006)."""

    name = "mmpc"
    _is_max_min = True


@dataclass(frozen=True)
class HitonPc(_ByNeighbours):
    """Semi-interleaved HITON-PC: takes the nodes by marginal association, and admits each that no
    subset of those admitted separates (Aliferis, Statnikov, Tsamardinos, Mani and Koutsoukos 2010).
    """

    name = "hiton-pc"
    _is_max_min = False


@kernel
def _find_neighbours(
    tester: Tester, sieve: Sieve, node: int, joined: Flags, asked: Flags, is_max_min: bool
) -> None:
    waiting = strongest_first(sieve, node, joined[node], sieve.partners)
    for candidate in waiting:
        sieve.tried[candidate], sieve.weakest[candidate] = 0, sieve.marginal[node, candidate]
    count = 0
    while len(waiting):
        question = Question(widen(node), sieve.pool[:count], asked, is_max_min)
        survivors = _sift_all(tester, sieve, question, waiting if is_max_min else waiting[:1])
        if is_max_min:
            waiting = waiting[:survivors]
            _lead_with_strongest(sieve, waiting)
        if survivors:
            sieve.pool[count] = waiting[0]
            count += 1
        waiting = waiting[1:]

    # Backward: each member meets the subsets that hold a later one.
    place = 0
    while place < count:
        sieve.partners[0], sieve.tried[sieve.pool[place]] = sieve.pool[place], place
        question = Question(widen(node), sieve.pool[:count], asked, np.bool_(False))
        if _sift_all(tester, sieve, question, sieve.partners[:1]):
            place += 1
        else:
            count -= 1
            for later in range(place, count):
                sieve.pool[later] = sieve.pool[later + 1]


@routine
def _sift_all(tester: Tester, sieve: Sieve, question: Question, partners: Ints) -> int:
    for size in range(1, min(len(question.pool), MOST_GIVEN) + 1):
        partners = partners[: sift(tester, sieve, question, partners, size)]
    for partner in partners:
        sieve.tried[partner] = len(question.pool)
    return len(partners)


@inlined
def _lead_with_strongest(sieve: Sieve, waiting: Ints) -> None:
    for place in range(len(waiting) - 1, 0, -1):
        if sieve.weakest[waiting[place]] > sieve.weakest[waiting[place - 1]]:
            waiting[place], waiting[place - 1] = waiting[place - 1], waiting[place]
