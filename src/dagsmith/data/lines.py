"""The lines of a text, to be taken one by one or a block at a time."""

from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import Self

from dagsmith.data import limits
from dagsmith.runtime.errors import InputError


class Lines:
    """Iterating gives each line with its number. `blocks` are UTF-8, cut at the ends of lines."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self.taken = 0
        self._blocks = map(_with_newlines, blocks)
        self._split: deque[str] = deque()
        self._rest = b""

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> tuple[int, str]:
        if not self._split:
            # Few at first, as most blocks are used whole; then more, as each call copies the rest.
            self.split(self._rest or next(self._blocks), most=max(128, self.taken))
        self.taken += 1
        return self.taken, self._split.popleft()

    def take(self, count: int) -> list[str]:
        return [line for _, line in islice(self, count)]

    def put_back(self, lines: list[str]) -> None:
        self._split.extendleft(reversed(lines))
        self.taken -= len(lines)

    def next_block(self) -> bytes:
        """Lines that are yet to be counted by `skip` or given to `split`; empty at the end."""
        block = "".join(f"{line}\n" for line in self._split).encode() + self._rest
        self._split.clear()
        self._rest = b""
        return block or next(self._blocks, b"")

    def skip(self, count: int) -> range:
        """The numbers of the lines in a block that was used whole."""
        self.taken += count
        return range(self.taken - count + 1, self.taken + 1)

    def split(self, block: bytes, most: int = -1) -> int:
        """Make the lines of `block` the next to be iterated, and say how many there are."""
        *lines, self._rest = block.split(b"\n", most)
        limits.check_shape(self.taken + len(lines) - 1, 0)
        if max(map(len, lines)) > limits.MAX_LINE_BYTES:
            raise InputError(f"a line has more than the limit of {limits.MAX_LINE_BYTES:,} bytes")
        self._split.extend(map(bytes.decode, lines))
        return len(lines)


def _with_newlines(block: bytes) -> bytes:
    if b"\0" in block:
        raise InputError("it holds zero bytes, as binary files and unmarked UTF-16 do")
    if b"\r" in block:
        block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return block if block.endswith(b"\n") else block + b"\n"
