"""Work that is counted and never timed, so that a seed gives one result on any machine."""

from typing import NamedTuple

import numpy as np

from dagsmith.runtime.arrays import Longs
from dagsmith.runtime.bits import is_raised
from dagsmith.runtime.compile import inlined

# Work is in rough nanoseconds. Past the allowance, even a move in progress is cut short.
WORK, ALLOWANCE, CALLS, MOVES = range(4)


class Meter(NamedTuple):
    counts: Longs
    stop_flag: Longs


def new_meter(stop_flag: Longs) -> Meter:
    # Padded, so that the meters of two threads never share a cache line.
    return Meter(np.zeros(16, np.int64), stop_flag)


@inlined
def is_spent(meter: Meter) -> bool:
    return meter.counts[WORK] > meter.counts[ALLOWANCE] or is_raised(meter.stop_flag) != 0
