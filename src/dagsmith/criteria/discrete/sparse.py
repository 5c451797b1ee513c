"""The scorer of BDs, whose prior depends on the configurations seen, and so has no quick pass."""

from typing import NamedTuple

from dagsmith.criteria.discrete import counting
from dagsmith.runtime.arrays import Floats, Ints, Longs
from dagsmith.runtime.bits import widen
from dagsmith.runtime.compile import routine

_CHILD, _PARENTS, _FOCUS = range(3)


class SparseScorer(NamedTuple):
    counter: counting.CountingScorer
    parents: Ints
    columns: Ints
    state: Longs
    ceiling: Floats


@routine
def focus(scorer: SparseScorer, columns: Ints) -> None:
    for place in range(len(columns)):
        scorer.columns[place] = columns[place]
    scorer.state[_FOCUS] = len(columns)


@routine
def load_family(scorer: SparseScorer, child: int, parents: Ints) -> float:
    for place in range(len(parents)):
        scorer.parents[place] = parents[place]
    scorer.state[_CHILD], scorer.state[_PARENTS] = child, len(parents)
    score = counting.load_family(scorer.counter, child, parents)
    scorer.ceiling[0] = counting.superset_ceiling(scorer.counter)
    return score


@routine
def score_extensions(scorer: SparseScorer, first: int, out: Floats) -> None:
    child, count = widen(scorer.state[_CHILD]), scorer.state[_PARENTS]
    for column in scorer.columns[: scorer.state[_FOCUS]]:
        is_wanted = column >= first and column != child
        for parent in scorer.parents[:count]:
            is_wanted &= parent != column
        if is_wanted:
            scorer.parents[count] = column
            out[column] = counting.load_family(scorer.counter, child, scorer.parents[: count + 1])


@routine
def superset_ceiling(scorer: SparseScorer) -> float:
    return scorer.ceiling[0]


@routine
def is_futile(scorer: SparseScorer, column: int, margin: float) -> bool:
    return scorer.counter.rows.arity[column] == 1
