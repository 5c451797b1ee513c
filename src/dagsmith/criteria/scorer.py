"""The five operations through which kernels use any score.

focus(scorer, columns)
    Choose the ascending columns that passes over extensions cover.
load_family(scorer, child, parents) -> score
    Make this the loaded family.
score_extensions(scorer, first, out)
    Set `out[column]` to the score of the loaded family with one more parent, for each column in
    focus from `first` on. Entries for members of the family mean nothing.
superset_ceiling(scorer) -> score
    A strict superset of the loaded parents scores at most this, or no more than a subset of its
    own.
is_futile(scorer, column, margin) -> bool
    After a pass: this column is constant, or it lowers by at least `margin` the score of the
    loaded parents and of every superset of them.
"""

from collections.abc import Sequence

import numpy as np

from dagsmith.criteria import custom, listed, regression
from dagsmith.criteria.criterion import Criterion, Scorer
from dagsmith.criteria.discrete import counting, sparse
from dagsmith.criteria.mixed import scoring as mixed
from dagsmith.runtime.arrays import Floats, Ints
from dagsmith.runtime.bits import widen
from dagsmith.runtime.compile import by_class, kernel

_MODULES = {
    counting.CountingScorer: counting,
    regression.RegressionScorer: regression,
    sparse.SparseScorer: sparse,
    mixed.MixedScorer: mixed,
    custom.CallbackScorer: custom,
    listed.ListedScorer: listed,
}


focus = by_class(_MODULES, "focus")
load_family = by_class(_MODULES, "load_family")
score_extensions = by_class(_MODULES, "score_extensions")
superset_ceiling = by_class(_MODULES, "superset_ceiling")
is_futile = by_class(_MODULES, "is_futile")


def local_score(criterion: Criterion, child: int, parents: Sequence[int]) -> float:
    score = _score_family(criterion.scorers.get(), child, np.array(sorted(parents), np.int32))
    criterion.check()
    return score


@kernel
def _score_family(scorer: Scorer, child: int, parents: Ints) -> float:
    return load_family(scorer, child, parents)


@kernel
def focus_on(scorer: Scorer, columns: Ints) -> None:
    focus(scorer, columns)


@kernel
def extension_pass(scorer: Scorer, child: int, parents: Ints, out: Floats) -> float:
    """Score a family, and into `out` its extensions by the columns in focus."""
    score = load_family(scorer, child, parents)
    score_extensions(scorer, widen(0), out)
    return score
