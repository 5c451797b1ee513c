"""Sets of nodes of any size, as rows of 64-bit words."""

import numpy as np

from dagsmith.runtime.arrays import Flags, Longs
from dagsmith.runtime.compile import inlined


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


@inlined
def has(words: Longs, node: int) -> bool:
    return words[node >> 6] >> (node & 63) & 1 != 0


@inlined
def flip(words: Longs, node: int) -> None:
    words[node >> 6] ^= 1 << (node & 63)
