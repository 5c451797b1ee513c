"""Seeded random numbers for kernels: SplitMix64, with its state in a one-word array."""

import math
from typing import Any

import numpy as np

from dagsmith.runtime.arrays import Ints, Longs
from dagsmith.runtime.compile import inlined, routine


def new_stream(generator: np.random.Generator) -> Longs:
    """A kernel's stream, seeded from the generator that orchestrates the search."""
    return generator.integers(2**63, size=1, dtype=np.int64)


@routine
def scramble(value: int) -> int:
    """A well-mixed, non-negative 63-bit hash of `value`."""
    mixed = np.uint64(value) + np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return int(np.int64((mixed ^ (mixed >> np.uint64(31))) >> np.uint64(1)))


@routine
def uniform(stream: Longs) -> float:
    """A draw from [0, 1)."""
    stream[0] = np.uint64(stream[0]) + np.uint64(0x9E3779B97F4A7C15)
    return (scramble(stream[0]) >> 10) * 2.0**-53


@inlined
def bits_at(key: int, place: int) -> int:
    """53 bits of the stream that starts at `key`, without those before them."""
    state: Any = np.uint64(key) + np.uint64(place) * np.uint64(0x9E3779B97F4A7C15)
    return scramble(state) >> 10


@routine
def normal(stream: Longs) -> float:
    """A standard normal draw (Box and Muller 1958)."""
    return math.sqrt(-2 * math.log(1 - uniform(stream))) * math.cos(2 * math.pi * uniform(stream))


@routine
def below(stream: Longs, limit: int) -> int:
    """A draw from 0, 1, ..., limit - 1."""
    return int(uniform(stream) * limit)


@routine
def shuffle(stream: Longs, items: Ints) -> None:
    for last in range(len(items) - 1, 0, -1):
        other = below(stream, last + 1)
        items[last], items[other] = items[other], items[last]
