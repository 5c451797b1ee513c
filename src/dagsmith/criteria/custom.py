"""A score written in Python, which kernels call back through a function pointer."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from dagsmith.criteria.criterion import Criterion
from dagsmith.runtime.arrays import Floats, Ints, Longs
from dagsmith.runtime.callback import Callbacks, call_back
from dagsmith.runtime.compile import routine
from dagsmith.runtime.errors import InputError

LocalScore = Callable[[str, tuple[str, ...]], float]


class CallbackScorer(NamedTuple):
    """`family` is the child and then its parents; the callback is told how many of them count."""

    address: int
    family: Ints
    columns: Ints
    lengths: Longs  # Of the loaded family, and of the columns in focus.


class CustomCriterion(Criterion):
    """An exception cannot cross a kernel, so the first is kept in `failure`."""

    def __init__(self, names: Sequence[str], function: LocalScore, per_parent: float) -> None:
        super().__init__(len(names))
        self._names = names
        self._function = function
        self._per_parent = per_parent
        self._callbacks = Callbacks()

    def new_scorer(self) -> CallbackScorer:
        family = np.zeros(self.size + 1, np.int32)
        address = self._callbacks.address_of(
            lambda length: self._evaluate(family[:length].tolist())
        )
        return CallbackScorer(address, family, np.zeros(self.size, np.int32), np.zeros(2, np.int64))

    @property
    def family_cost(self) -> float:
        return 50_000.0

    def _evaluate(self, family: list[int]) -> float:
        if self.failure is not None:
            return -math.inf
        child, parents = self._names[family[0]], tuple(self._names[p] for p in sorted(family[1:]))
        try:
            score = float(self._function(child, parents))
            if math.isnan(score) or score == math.inf or (score == -math.inf and not parents):
                raise InputError(f"the score of {child!r} given {list(parents)} is {score}")
        except Exception as failure:
            self.failure = failure
            return -math.inf
        return score - self._per_parent * len(parents)


@routine
def focus(scorer: CallbackScorer, columns: Ints) -> None:
    for place in range(len(columns)):
        scorer.columns[place] = columns[place]
    scorer.lengths[1] = len(columns)


@routine
def load_family(scorer: CallbackScorer, child: int, parents: Ints) -> float:
    scorer.family[0] = child
    for place in range(len(parents)):
        scorer.family[place + 1] = parents[place]
    scorer.lengths[0] = len(parents) + 1
    return call_back(scorer.address, scorer.lengths[0])


@routine
def score_extensions(scorer: CallbackScorer, first: int, out: Floats) -> None:
    length = scorer.lengths[0]
    for column in scorer.columns[: scorer.lengths[1]]:
        wanted = column >= first
        for member in scorer.family[:length]:
            wanted &= member != column
        if wanted:
            scorer.family[length] = column
            out[column] = call_back(scorer.address, length + 1)


@routine
def superset_ceiling(scorer: CallbackScorer) -> float:
    return math.inf


@routine
def is_futile(scorer: CallbackScorer, column: int, margin: float) -> bool:
    return False
