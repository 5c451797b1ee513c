"""The lines of a local-score file, and the parent sets that runs of them list."""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from dagsmith.candidates.table import NO_PARENT, Families
from dagsmith.formats.local_scores.scan import scan
from dagsmith.runtime.arrays import Floats, Ints, Longs
from dagsmith.runtime.errors import InputError

_UNKNOWN = -2
# Sets are padded to the size of the largest, so one huge set among many could exhaust memory.
_MOST_CELLS = 1 << 28


class Lines:
    """The lines that are neither blank nor comments, numbered from zero."""

    def __init__(self, text: bytes) -> None:
        self._text = text if text.endswith(b"\n") else text + b"\n"
        self._scan = scan(self._text)
        spans = zip(self._scan.word_starts.tolist(), self._scan.word_ends.tolist(), strict=True)
        self._vocabulary = [self._text[start:end].decode() for start, end in spans]

    def __len__(self) -> int:
        return len(self._scan.head_starts)

    def words(self, line: int) -> list[str]:
        found = self._scan
        head = self._text[found.head_starts[line] : found.head_ends[line]].decode()
        tail = found.tails[found.offsets[line] : found.offsets[line + 1]]
        return [head, *(self._vocabulary[word] for word in tail.tolist())]

    def starting_with(self, letters: bytes) -> list[int]:
        """The lines whose first character is one of `letters`."""
        initials = np.frombuffer(self._text, np.uint8)[self._scan.head_starts]
        return np.flatnonzero(np.isin(initials, list(letters))).tolist()

    def error(self, line: int, problem: str) -> InputError:
        number = len(self._text[: self._scan.head_ends[line]].splitlines())
        return InputError(f"line {number}: {problem}")

    def families(self, blocks: Mapping[str, Longs], *, counted: bool) -> Iterator[Families]:
        """Each variable's sets, from its lines: a score, a count if `counted`, then parents."""
        nodes = {name: node for node, name in enumerate(blocks)}
        node_of = np.array([*(nodes.get(word, _UNKNOWN) for word in self._vocabulary), 0], np.int32)
        count_of = np.array([*map(whole_number, self._vocabulary), -1], np.int64)
        # The extra word stands past the end of the file, where a short last line would read.
        tails = np.append(self._scan.tails, np.int32(len(self._vocabulary)))
        for child, (name, lines) in enumerate(blocks.items()):
            if not len(lines):
                raise InputError(f"variable {name!r} has no parent sets")
            starts = self._scan.offsets[lines] + counted
            sizes = self._scan.offsets[lines + 1] - starts
            if counted:
                self._refuse(
                    lines,
                    (sizes < 0) | (count_of[tails[starts - 1]] != sizes),
                    f"expected a score of variable {name!r}, a number of parents, and that many",
                )
            if len(lines) * int(sizes.max()) > _MOST_CELLS:
                raise self.error(lines[sizes.argmax()], f"variable {name!r} has too large a set")
            places = np.arange(sizes.max())[:, None]
            parents = node_of.take(tails.take(starts + places, mode="clip"))
            parents[places >= sizes] = NO_PARENT
            yield Families(self._scores(lines), self._ascending(parents, lines, child, name))

    def _scores(self, lines: Longs) -> Floats:
        scores = self._scan.head_values[lines]
        hard = np.isnan(scores)
        starts, ends = self._scan.head_starts[lines[hard]], self._scan.head_ends[lines[hard]]
        spans = zip(starts.tolist(), ends.tolist(), strict=True)
        scores[hard] = [_number(self._text[start:end]) for start, end in spans]
        self._refuse(lines, ~np.isfinite(scores), "the score is not a finite number")
        return scores

    def _ascending(self, parents: Ints, lines: Longs, child: int, name: str) -> Ints:
        """Check the sets, given as columns, and return them as sorted rows."""
        unknown = (parents == _UNKNOWN).any(axis=0)
        self._refuse(lines, unknown, f"a parent of {name!r} is not a variable of this file")
        self._refuse(lines, (parents == child).any(axis=0), f"{name!r} is its own parent")
        unsigned = parents.view(np.uint32)  # So that the padding sorts last.
        if (unsigned[1:] < unsigned[:-1]).any():
            unsigned.sort(axis=0)
        repeated = (parents[1:] == parents[:-1]) & (parents[1:] != NO_PARENT)
        self._refuse(lines, repeated.any(axis=0), f"a parent of {name!r} is listed twice")
        return np.ascontiguousarray(parents.T)

    def _refuse(self, lines: Longs, faulty: ArrayLike, problem: str) -> None:
        if np.any(faulty):
            line = lines[np.argmax(faulty)]
            raise self.error(line, f"{problem}: {' '.join(self.words(line))[:80]!r}")


def whole_number(word: str) -> int:
    """The count that `word` spells, or -1."""
    return int(word) if word.isdecimal() and len(word) <= 18 else -1


def _number(word: bytes) -> float:
    try:
        return float(word)
    except ValueError:
        return math.nan


def spell_sets(families: Families, labels: Sequence[str], *, counted: bool) -> Iterator[str]:
    """One line for each set, best first, with every digit that the score needs."""
    order = np.argsort(-families.scores, kind="stable")
    parents = families.parents[order]
    sizes = (parents != NO_PARENT).sum(axis=1).tolist()
    words = np.array(labels, object)[parents].tolist()
    for score, size, row in zip(families.scores[order].tolist(), sizes, words, strict=True):
        yield " ".join([f"{score!r} {size}" if counted else repr(score), *row[:size]])
