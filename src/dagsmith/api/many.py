"""Listing the good networks, and averaging over all."""

import dataclasses
import math
from numbers import Real
from typing import Any, Unpack

from dagsmith.api.arguments import (
    Options,
    files_among,
    gather_knowledge,
    source_reader,
    split_options,
)
from dagsmith.data.discretise import Discretiser
from dagsmith.graph.averaging import ArcProbabilities
from dagsmith.knowledge.knowledge import Knowledge
from dagsmith.learning.many import average_all, list_networks
from dagsmith.learning.networks import Networks
from dagsmith.learning.objective import objective_of
from dagsmith.learning.options import ScoreLike, ScoreOptions
from dagsmith.runtime.errors import InputError, check_count
from dagsmith.runtime.files import FilePath
from dagsmith.runtime.run import Run
from dagsmith.search.many.harvest import Wish

_MOST_DAGS = 2_000_000
_MOST_CELLS = 100_000_000  # DAGs times variables.


def enumerate_networks(
    source: Any,
    *,
    best: int | None = None,
    within: float | None = None,
    ratio: float | None = None,
    mec: bool = False,
    max_count: int | None = None,
    score: ScoreLike = None,
    iss: float | None = None,
    edge_penalty: float | None = None,
    discretise: str | None = None,
    bins: int | None = None,
    knowledge: Knowledge | FilePath | None = None,
    time_limit: float | None = None,
    memory_limit: float | str | None = None,
    seed: int = 0,
    threads: int | None = None,
    **options: Unpack[Options],
) -> Networks:
    """List the best networks, by one of the first three options. The rest are as for `learn`.

    Args:
        best: So many of them.
        within: All within this Bayes factor of the optimum.
        ratio: All that score at least optimum - (ratio - 1) |optimum|.
        mec: One DAG for each equivalence class.
        max_count: The most DAGs to keep. A list that this cuts short is not `complete`.
    """
    if [best, within, ratio].count(None) != 2:
        raise InputError("give exactly one of best, within and ratio")
    for what, count in (("best", best), ("max_count", max_count)):
        if count is not None:
            check_count(what, count, least=1)
    for what, factor in (("within", within), ("ratio", ratio)):
        if factor is not None and not (isinstance(factor, Real) and 1 <= factor < math.inf):
            raise InputError(f"{what} must be a finite number of at least 1, not {factor!r}")
    check_count("the seed", seed)
    reading, statements = split_options(options)
    read = source_reader(source, reading)
    run = Run(time_limit, threads, memory_limit)
    known = gather_knowledge(knowledge, statements)
    objective = objective_of(
        read(), ScoreOptions(score, iss, edge_penalty, discretiser=Discretiser(discretise, bins))
    )
    most = max_count or min(_MOST_DAGS, _MOST_CELLS // len(objective.names))

    def wish_for(optimum: float) -> Wish:
        margin = within and math.log(within) if ratio is None else (ratio - 1) * abs(optimum)
        return Wish(best, margin, bool(mec), most)

    found = list_networks(objective, known, wish_for, run, seed)
    return dataclasses.replace(found, inputs=files_among(source, knowledge))


def arc_posteriors(
    source: Any,
    *,
    score: ScoreLike = None,
    iss: float | None = None,
    edge_penalty: float | None = None,
    discretise: str | None = None,
    bins: int | None = None,
    knowledge: Knowledge | FilePath | None = None,
    time_limit: float | None = None,
    memory_limit: float | str | None = None,
    threads: int | None = None,
    **options: Unpack[Options],
) -> ArcProbabilities:
    """The exact probability of each arc over all networks. The options are those of `learn`."""
    reading, statements = split_options(options)
    read = source_reader(source, reading)
    run = Run(time_limit, threads, memory_limit)
    known = gather_knowledge(knowledge, statements)
    return average_all(
        objective_of(
            read(),
            ScoreOptions(score, iss, edge_penalty, discretiser=Discretiser(discretise, bins)),
        ),
        known,
        run,
    )
