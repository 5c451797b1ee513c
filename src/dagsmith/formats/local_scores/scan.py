"""One compiled pass that splits a text of millions of short lines into words."""

from typing import NamedTuple

import numpy as np

from dagsmith.runtime.arrays import Bytes, Floats, Ints, Longs
from dagsmith.runtime.compile import inlined, kernel

_NEWLINE, _RETURN, _SPACE, _HASH, _MINUS, _POINT, _ZERO, _NINE = b"\n\r #-.09"
# Up to this many digits, a decimal is one exact integer over one exact power of ten, so a single
# division rounds it correctly (Clinger 1990).
_EXACT_DIGITS = 15


class Scan(NamedTuple):
    """The lines that hold a word. The first word of each is its head; the rest are its tail.

    Line `i` has the tail `tails[offsets[i]:offsets[i + 1]]`, as indices into the vocabulary.
    """

    head_starts: Longs
    head_ends: Longs
    head_values: Floats  # NaN unless the head is a short plain decimal.
    offsets: Longs
    tails: Ints
    word_starts: Longs  # Where each word of the vocabulary was first seen.
    word_ends: Longs


def scan(text: bytes) -> Scan:
    """Split `text`, which ends in a newline. A word that starts with # begins a comment."""
    # Pages that the kernel never touches cost nothing, so generous bounds are cheaper than counts.
    most = len(text) // 2 + 1
    vocabulary_room = 1 << 12
    while True:
        found = Scan(
            np.empty(most, np.int64),
            np.empty(most, np.int64),
            np.empty(most, np.float64),
            np.zeros(most + 1, np.int64),
            np.empty(most, np.int32),
            np.empty(vocabulary_room, np.int64),
            np.empty(vocabulary_room, np.int64),
        )
        slots = np.full(4 * vocabulary_room, -1, np.int32)
        lines, words = _split(np.frombuffer(text, np.uint8), found, slots)
        if words < vocabulary_room:
            return Scan(
                found.head_starts[:lines],
                found.head_ends[:lines],
                found.head_values[:lines],
                found.offsets[: lines + 1],
                found.tails[: found.offsets[lines]],
                found.word_starts[:words],
                found.word_ends[:words],
            )
        vocabulary_room *= 8


@kernel
def _split(text: Bytes, found: Scan, slots: Ints) -> tuple[int, int]:
    """Fill `found` and count its lines and distinct words; give up when the vocabulary is full."""
    at = lines = words = used = 0
    in_tail = False
    while at < len(text) and words < len(found.word_starts):
        if text[at] == _HASH:
            while text[at] != _NEWLINE and text[at] != _RETURN:
                at += 1
        if text[at] <= _SPACE:
            in_tail &= (text[at] != _NEWLINE) & (text[at] != _RETURN)
            at += 1
            continue
        start, digest = at, 0
        while text[at] > _SPACE:
            digest = (digest * 257 + text[at]) & 0xFFFFFFFF
            at += 1
        if in_tail:
            slot = _slot_of(text, start, at, digest, found, slots)
            if slots[slot] < 0:
                slots[slot] = words
                found.word_starts[words] = start
                found.word_ends[words] = at
                words += 1
            found.tails[used] = slots[slot]
            used += 1
        else:
            found.head_starts[lines] = start
            found.head_ends[lines] = at
            found.head_values[lines] = _short_decimal(text, start, at)
            lines += 1
            in_tail = True
        found.offsets[lines] = used
    return lines, words


@inlined
def _slot_of(text: Bytes, start: int, end: int, digest: int, found: Scan, slots: Ints) -> int:
    """The slot of the hash table that holds this word, or the empty one where it belongs."""
    slot = (digest * 0x61C88647) >> 20
    while True:
        slot = (slot + 1) & (len(slots) - 1)
        word = slots[slot]
        if word < 0:
            return slot
        at, other = start, found.word_starts[word]
        while at < end and text[at] == text[other]:
            at += 1
            other += 1
        if at == end and other == found.word_ends[word]:
            return slot


@inlined
def _short_decimal(text: Bytes, start: int, end: int) -> float:
    negative = text[start] == _MINUS
    value, scale, digits, points = 0, 1, 0, 0
    for at in range(start + negative, end):
        if _ZERO <= text[at] <= _NINE and digits < _EXACT_DIGITS:
            value = 10 * value + text[at] - _ZERO
            scale *= 10 if points else 1
            digits += 1
        elif text[at] == _POINT and not points:
            points = 1
        else:
            return np.nan
    if not digits:
        return np.nan
    return -(value / scale) if negative else value / scale
