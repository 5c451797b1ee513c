"""Charges on parent sets, by which an enumeration can skip those that a proof does not need."""

from typing import NamedTuple

import numpy as np

from dagsmith.candidates.table import NO_PARENT, Families
from dagsmith.runtime.arrays import Flags, Floats, Ints, Longs
from dagsmith.runtime.compile import inlined, kernel


class Tolls(NamedTuple):
    """A set pays `price[r]` if it has `least[r]` or more members in `cluster[r]`, so a superset
    never pays less. Only sets whose score net of tolls reaches `floor` are wanted."""

    cluster: Flags  # [row, node]
    least: Longs
    price: Floats
    floor: float

    def net(self, families: Families) -> Floats:
        nets = families.scores.copy()
        _charge(self, families.parents, nets)
        return nets

    def wanted(self, families: Families) -> Families:
        if self.floor == -np.inf:
            return families
        rows = self.net(families) >= self.floor
        return Families(families.scores[rows], families.parents[rows])


NO_TOLLS = Tolls(np.zeros((0, 0), np.bool_), np.zeros(0, np.int64), np.zeros(0), -np.inf)


@inlined
def toll_on(tolls: Tolls, members: Ints) -> float:
    total = 0.0
    for row in range(len(tolls.price)):
        inside = 0
        for member in members:
            inside += member != NO_PARENT and tolls.cluster[row, member]
        total += tolls.price[row] * (inside >= tolls.least[row])
    return total


@kernel
def _charge(tolls: Tolls, parents: Ints, scores: Floats) -> None:
    for row in range(len(scores)):
        scores[row] -= toll_on(tolls, parents[row])
