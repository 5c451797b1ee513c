"""Algorithms that find each node's Markov blanket, and then its neighbours within that."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from dagsmith.criteria.independence.tester import Tester, is_dependent, strength
from dagsmith.runtime.arrays import Flags, Ints
from dagsmith.runtime.bits import is_raised, widen
from dagsmith.runtime.chance import scramble
from dagsmith.runtime.compile import inlined, kernel, routine
from dagsmith.search.independence.algorithm import ConstraintBased
from dagsmith.search.independence.sieve import CALLS, Sieve, strongest_first
from dagsmith.search.independence.skeleton import Skeleton

_FIRST_FOUND, _STRONGEST, _INTERLEAVED = range(3)
_NOBODY = -1


@dataclass(frozen=True)
class _ByBlankets(ConstraintBased):
    _growth: ClassVar[int]

    def thin(self, skeleton: Skeleton) -> None:
        blankets = np.zeros_like(skeleton.joined)
        skeleton.each(range(skeleton.size), _grow_shrink, self._growth, blankets)
        blankets &= blankets.T
        blankets |= skeleton.marginal == np.inf
        skeleton.joined &= blankets
        first = skeleton.smaller_side(blankets)
        for size in skeleton.depths:
            if not skeleton.separate(skeleton.joined & first, blankets, size):
                break


@dataclass(frozen=True)
class GrowShrink(_ByBlankets):
    """Admits each node that depends on the target given the blanket so far (Margaritis 2003)."""

    name = "gs"
    _growth = _FIRST_FOUND
    _weighs_all_pairs = True  # It tries the nodes in the order of their marginal strength.


@dataclass(frozen=True)
class Iamb(_ByBlankets):
    """Admits the most dependent node each time (Tsamardinos, Aliferis and Statnikov 2003)."""

    name = "iamb"
    _growth = _STRONGEST


@dataclass(frozen=True)
class InterIamb(_ByBlankets):
    """IAMB, with the blanket shrunk after every admission."""

    name = "inter-iamb"
    _growth = _INTERLEAVED


@kernel
def _grow_shrink(tester: Tester, sieve: Sieve, node: int, growth: int, blankets: Flags) -> None:
    """The blanket is kept both as the start of the pool and as the node's row of flags."""
    is_member = blankets[node]
    is_member[:] = True
    candidates = strongest_first(sieve, node, is_member, sieve.partners)
    is_member[:] = False
    count, place = widen(0), widen(0)
    for step in range(len(sieve.tried)):
        if count > sieve.most_given:
            break
        place = _next_member(tester, sieve, node, candidates, is_member, count, place, growth)
        if place == _NOBODY:
            break
        sieve.pool[count], is_member[candidates[place]] = candidates[place], True
        count += 1
        if growth == _INTERLEAVED:
            count = _shrink(tester, sieve, node, is_member, count)
            if _is_repeated(sieve, count, step):
                break
    if growth != _INTERLEAVED:
        _shrink(tester, sieve, node, is_member, count)


@inlined
def _next_member(
    tester: Tester,
    sieve: Sieve,
    node: int,
    candidates: Ints,
    is_member: Flags,
    count: int,
    start: int,
    growth: int,
) -> int:
    """The place of the candidate to admit. The scan goes once round, from `start`."""
    if count == 0:
        return 0 if len(candidates) and sieve.marginal[node, candidates[0]] > 0 else _NOBODY
    most, chosen = 0.0, _NOBODY
    for turn in range(len(candidates)):
        place = (start + turn) % len(candidates) if growth == _FIRST_FOUND else turn
        if is_member[candidates[place]] or is_raised(sieve.stop_flag):
            continue
        sieve.counts[CALLS] += 1
        if is_dependent(tester, node, widen(candidates[place]), sieve.pool[:count]):
            if growth == _FIRST_FOUND:
                return place
            found = float(np.float32(strength(tester)))
            if found > most:
                most, chosen = found, place
    return chosen


@routine
def _shrink(tester: Tester, sieve: Sieve, node: int, is_member: Flags, count: int) -> int:
    """Drop each member that the others separate from the node. The newest has just passed."""
    pool, place, left = sieve.pool, 0, count - 1
    for _ in range(count - 1):
        for other in range(left):
            sieve.given[other] = pool[other + (other >= place)]
        sieve.counts[CALLS] += 1
        if is_dependent(tester, node, widen(pool[place]), sieve.given[:left]):
            place += 1
        else:
            is_member[pool[place]] = False
            for other in range(left):
                pool[other] = sieve.given[other]
            left -= 1
    return left + 1


@inlined
def _is_repeated(sieve: Sieve, count: int, step: int) -> bool:
    """Tests on a sample can send the blanket round in a circle. `tried` holds its history."""
    key = 0
    for member in sieve.pool[:count]:
        key ^= scramble(widen(member))
    sieve.tried[step] = key
    for earlier in range(step):  # noqa: SIM110
        if sieve.tried[earlier] == key:
            return True
    return False
