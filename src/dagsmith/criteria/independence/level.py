"""Deciding at a level of significance, mostly without computing a p-value."""

import math
from typing import NamedTuple

import numpy as np

from dagsmith.runtime.arrays import Floats
from dagsmith.runtime.compile import inlined

STATISTIC, DF = range(2)
UNKNOWN, BELOW, ABOVE = range(3)

_SLOTS = 1021


class Level(NamedTuple):
    """For some degrees of freedom, the closest statistics seen on each side of the critical one."""

    log_alpha: float
    df: Floats
    highest_below: Floats
    lowest_above: Floats


def new_level(alpha: float) -> Level:
    return Level(math.log(alpha), np.full(_SLOTS, -1.0), np.zeros(_SLOTS), np.zeros(_SLOTS))


@inlined
def recall(level: Level, statistic: float, df: float) -> int:
    """The side of the critical value that the statistic lies on, if earlier ones show it."""
    slot = _slot(df)
    if level.df[slot] != df:
        level.df[slot], level.highest_below[slot], level.lowest_above[slot] = df, 0.0, np.inf
    if statistic <= level.highest_below[slot]:
        return BELOW
    return ABOVE if statistic >= level.lowest_above[slot] else UNKNOWN


@inlined
def remember(level: Level, statistic: float, df: float, strength: float) -> int:
    if strength > 0:
        level.lowest_above[_slot(df)] = statistic
        return ABOVE
    level.highest_below[_slot(df)] = statistic
    return BELOW


@inlined
def _slot(df: float) -> int:
    return int(min(df, 1e18)) % _SLOTS
