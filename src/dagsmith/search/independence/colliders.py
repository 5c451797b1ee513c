"""Weighing the evidence that a common neighbour of two separated nodes is their common child."""

from collections import defaultdict
from itertools import combinations
from typing import NamedTuple

import numpy as np

from dagsmith.criteria.independence.tester import run_tests
from dagsmith.runtime.arrays import Flags, Floats
from dagsmith.search.independence.skeleton import Skeleton
from dagsmith.search.problem import Incumbent

_TESTS_A_TASK = 128


class Collider(NamedTuple):
    one: int
    other: int
    middle: int


def find_colliders(skeleton: Skeleton, joined: Flags, best: Incumbent) -> list[Collider]:
    """The common neighbours that are not in their pair's separating set. First comes the one that
    makes its pair the most dependent when it is added to that set."""
    middles = defaultdict(list)
    for middle, row in enumerate(joined):
        for pair in combinations(np.flatnonzero(row).tolist(), 2):
            middles[pair].append(middle)
    suspects, questions = [], []
    for (one, other), given in _separating_sets(skeleton, joined, list(middles)).items():
        for middle in middles[one, other]:
            if middle not in given:
                suspects.append(Collider(one, other, middle))
                questions.append([one, other, len(given), *given])
                questions.append([one, other, len(given) + 1, *given, middle])
    without, within = _strengths(skeleton, questions).reshape(-1, 2).T
    best.count(len(questions))
    evidence = (within - without).astype(np.float32)
    return [suspects[row] for row in np.argsort(-evidence, kind="stable")]


def _separating_sets(
    skeleton: Skeleton, joined: Flags, pairs: list[tuple[int, int]]
) -> dict[tuple[int, int], list[int]]:
    wanted = np.zeros_like(joined)
    wanted[tuple(np.array(pairs, np.int64).reshape(-1, 2).T)] = True
    wanted &= ~joined
    alone = np.argwhere(wanted & (skeleton.marginal <= 0)).tolist()
    found: dict[tuple[int, int], list[int]] = {(one, other): [] for one, other in alone}
    wanted |= wanted.T
    for rows in skeleton.separations:
        rows = rows[wanted[rows[:, 0], rows[:, 1]]]
        # Where both ends found a set, the smaller counts.
        for one, other, size, *given in rows[
            np.lexsort((skeleton.rank[rows[:, 0]], rows[:, 2]))
        ].tolist():
            found.setdefault((min(one, other), max(one, other)), given[:size])
    return found


def _strengths(skeleton: Skeleton, questions: list[list[int]]) -> Floats:
    width = max(map(len, questions), default=0)
    rows = np.array([question + [0] * (width - len(question)) for question in questions], np.int32)
    out = np.zeros(len(rows))

    def ask(start: int) -> None:
        part = slice(start, start + _TESTS_A_TASK)
        run_tests(skeleton.test.testers.get(), rows[part], out[part])

    skeleton.run.map(ask, range(0, len(rows), _TESTS_A_TASK))
    skeleton.test.check()
    return out
