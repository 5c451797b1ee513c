"""The scorer of a mixed table. A discrete child is counted, and takes no continuous parent."""

import math
from typing import NamedTuple

from dagsmith.criteria.discrete import counting
from dagsmith.criteria.mixed.grouping import DEEPEST, Cells, Grouping, split
from dagsmith.criteria.mixed.regressions import (
    MOST_REGRESSORS,
    Regressions,
    best_possible_fit,
    regression_fit,
)
from dagsmith.runtime.arrays import Floats, Ints, Longs
from dagsmith.runtime.bits import widen
from dagsmith.runtime.compile import inlined, routine

_PARENTS, _FOCUS, _IS_BARRED = range(3)


class MixedScorer(NamedTuple):
    """`counter` sees each continuous column as a constant. `family` is the child, then parents."""

    counter: counting.CountingScorer
    cells: Cells
    grouping: Grouping
    regressions: Regressions
    family: Ints
    columns: Ints
    state: Longs
    penalty: Floats  # Of the family last scored.


@routine
def focus(scorer: MixedScorer, columns: Ints) -> None:
    counting.focus(scorer.counter, columns)
    for place in range(len(columns)):
        scorer.columns[place] = columns[place]
    scorer.state[_FOCUS] = len(columns)


@routine
def load_family(scorer: MixedScorer, child: int, parents: Ints) -> float:
    scorer.family[0], scorer.state[_PARENTS], is_barred = child, len(parents), False
    for place in range(len(parents)):
        scorer.family[place + 1] = parents[place]
        is_barred |= scorer.cells.arity[parents[place]] == 0
    if not _is_counted(scorer):
        score, scorer.penalty[0] = _score_regressions(scorer, len(parents))
        return score
    scorer.state[_IS_BARRED] = is_barred
    score = counting.load_family(scorer.counter, child, parents)
    return -math.inf if is_barred else score


@routine
def score_extensions(scorer: MixedScorer, first: int, out: Floats) -> None:
    count = scorer.state[_PARENTS]
    if _is_counted(scorer):
        counting.score_extensions(scorer.counter, first, out)
    for column in scorer.columns[: scorer.state[_FOCUS]]:
        is_wanted = column >= first
        for member in scorer.family[: count + 1]:
            is_wanted &= member != column
        if is_wanted and not _is_counted(scorer):
            scorer.family[count + 1] = column
            out[column] = _score_regressions(scorer, count + 1)[0]
        elif is_wanted and (scorer.state[_IS_BARRED] or scorer.cells.arity[column] == 0):
            out[column] = -math.inf


@routine
def superset_ceiling(scorer: MixedScorer) -> float:
    if _is_counted(scorer):
        return counting.superset_ceiling(scorer.counter)
    return best_possible_fit(scorer.cells, widen(scorer.family[0])) - scorer.penalty[0]


@routine
def is_futile(scorer: MixedScorer, column: int, margin: float) -> bool:
    return _is_counted(scorer) and counting.is_futile(scorer.counter, column, margin)


@inlined
def _is_counted(scorer: MixedScorer) -> bool:
    return scorer.cells.arity[scorer.family[0]] > 0


@routine
def _score_regressions(scorer: MixedScorer, count: int) -> tuple[float, float]:
    """The score, and the penalty in it."""
    cells, level, regressors, configurations = scorer.cells, widen(0), widen(0), 1.0
    for parent in scorer.family[1 : count + 1]:
        if level == DEEPEST or regressors == MOST_REGRESSORS:
            return -math.inf, math.inf
        if cells.arity[parent]:
            level = split(cells, scorer.grouping, level, widen(parent))
            configurations *= cells.arity[parent]
        else:
            scorer.regressions.members[regressors] = parent
            regressors += 1
    scorer.regressions.members[regressors] = scorer.family[0]
    formula = scorer.counter.formula
    penalty = formula.per_parameter * configurations * (regressors + 2) + formula.per_parent * count
    fit = regression_fit(cells, scorer.grouping, level, scorer.regressions, regressors)
    return fit - penalty, penalty
