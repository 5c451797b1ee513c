"""Flags as 64-bit words, and back. Reading and fitting use this, so it must not load Numba."""

import numpy as np

from dagsmith.runtime.arrays import Flags, Longs


def words_for(size: int) -> int:
    return -(-size // 64)


def pack(flags: Flags) -> Longs:
    """The words of the sets that lie along the last axis."""
    octets = np.packbits(flags, axis=-1, bitorder="little")
    words = np.zeros((*octets.shape[:-1], -(-octets.shape[-1] // 8)), np.int64)
    words.view(np.uint8)[..., : octets.shape[-1]] = octets
    return words


def unpack(words: Longs, size: int) -> Flags:
    octets = np.ascontiguousarray(words).view(np.uint8)
    return np.unpackbits(octets, axis=-1, count=size, bitorder="little").view(np.bool_)
