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
RULE = 0


class Collider(NamedTuple):
    one: int
    other: int
    middle: int


def find_colliders(skeleton: Skeleton, joined: Flags, best: Incumbent) -> list[Collider]:
    """The unshielded colliders, the best attested first."""
    middles = defaultdict(list)
    for middle, row in enumerate(joined):
        for pair in combinations(np.flatnonzero(row).tolist(), 2):
            middles[pair].append(middle)
    suspects, questions = [], []
    for (one, other), given in _separating_sets(skeleton, joined, list(middles)).items():
        for middle in middles[one, other]:
            if RULE & 2 or middle not in given:
                rest = [node for node in given if node != middle]
                suspects.append(Collider(one, other, middle))
                questions.append([one, other, len(rest), *rest])
                questions.append([one, other, len(rest) + 1, *rest, middle])
    without, within = _strengths(skeleton, questions).reshape(-1, 2).T
    best.count(len(questions))
    evidence = (within - without).astype(np.float32)
    holds = (without <= 0) & (within > 0) if RULE & 1 else without <= 0
    if RULE & 4:
        holds &= evidence > 0
    return [suspects[row] for row in np.argsort(-evidence, kind="stable") if holds[row]]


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
        for one, other, size, *given in rows[wanted[rows[:, 0], rows[:, 1]]].tolist():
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
