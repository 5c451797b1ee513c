"""Listing the parent sets worth searching over."""

from typing import Any, Unpack

from dagsmith.api.arguments import Options, as_table, gather_knowledge, split_options
from dagsmith.data.discretise import Discretiser
from dagsmith.knowledge.knowledge import Knowledge
from dagsmith.learning.objective import DataObjective
from dagsmith.learning.options import ScoreLike, ScoreOptions
from dagsmith.learning.tabulate import CandidateSets, tabulate
from dagsmith.runtime.cluster import connected
from dagsmith.runtime.errors import check_count
from dagsmith.runtime.files import FilePath
from dagsmith.runtime.run import Run


def candidate_sets(
    data: Any,
    *,
    budget: int | None = None,
    score: ScoreLike = None,
    iss: float | None = None,
    edge_penalty: float | None = None,
    discretise: str | None = None,
    bins: int | None = None,
    knowledge: Knowledge | FilePath | None = None,
    time_limit: float | None = None,
    seed: int = 0,
    threads: int | None = None,
    cluster: Any = None,
    **options: Unpack[Options],
) -> CandidateSets:
    """Score every parent set that no subset beats, or about `budget` good ones per variable.

    Listing them all is practical only for narrow tables or a low `max_parents`. A time limit or
    Ctrl-C returns the sets found so far, with `complete` false. Other options are as for `learn`.
    """
    check_count("the seed", seed)
    if budget is not None:
        check_count("the budget", budget, least=1)
    reading, statements = split_options(options)
    known = gather_knowledge(knowledge, statements)
    criteria = ScoreOptions(score, iss, edge_penalty, discretiser=Discretiser(discretise, bins))
    with connected(cluster) as workers:
        run = Run(time_limit, threads, cluster=workers)
        return tabulate(DataObjective(as_table(data, reading), criteria), known, run, budget, seed)
