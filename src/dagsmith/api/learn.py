"""Finding a network."""

from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from typing import Any, Unpack

from dagsmith.api.arguments import (
    GraphLike,
    Options,
    as_graph,
    files_among,
    gather_knowledge,
    source_reader,
    split_options,
)
from dagsmith.api.checkpoints import checkpointer
from dagsmith.criteria.independence.settings import Oracle, TestLike
from dagsmith.data.discretise import Discretiser
from dagsmith.graph.extension import consistent_extension
from dagsmith.knowledge.knowledge import Knowledge
from dagsmith.learning.learner import Learner
from dagsmith.learning.options import ScoreLike, ScoreOptions
from dagsmith.learning.result import Result
from dagsmith.learning.watching import Callback, Watch
from dagsmith.runtime.cluster import connected
from dagsmith.runtime.files import FilePath
from dagsmith.runtime.run import Run
from dagsmith.search.problem import Algorithm, traits_of
from dagsmith.search.registry import resolve_algorithm


def learn(
    source: Any,
    *,
    score: ScoreLike = None,
    algorithm: str | Algorithm = "auto",
    iss: float | None = None,
    edge_penalty: float | None = None,
    discretise: str | None = None,
    bins: int | None = None,
    incomplete: str | None = None,
    test: TestLike = None,
    alpha: float | None = None,
    knowledge: Knowledge | FilePath | None = None,
    knowledge_cost: bool = False,
    start: GraphLike | None = None,
    time_limit: float | None = None,
    memory_limit: float | str | None = None,
    seed: int = 0,
    threads: int | None = None,
    islands: int | None = None,
    cluster: Any = None,
    callback: Callback | None = None,
    checkpoint: FilePath | Iterable[FilePath] = (),
    **options: Unpack[Options],
) -> Result:
    """Search for the network with the highest score. Ctrl-C returns the best so far.

    Args:
        source: A table (a path, frame, array or dict of columns), or local scores (a .jkl,
            .scores or .pss file, or a ScoreTable), or an Oracle.
        score: A name, settings such as `BDeu(iss=10)`, or a function. None suits it to the data.
        algorithm: A name, or settings such as `Minobs(population=40)`.
        iss: The imaginary sample size of BDeu.
        edge_penalty: Taken off the score for each arc.
        discretise, bins: Cut numbers by "hartemink", "quantile" or "width", into so many intervals.
            By default only a mixed table is cut, and only if the score or test needs it.
        incomplete: What to do about missing cells: "em", "available" or "drop". By default,
            algorithms that only test take the available cases, and the others structural EM.
        test: For the algorithms that use one: a name, settings such as `G2(adjusted=True)`, or a
            function. None suits it to the data.
        alpha: The test's level of significance.
        knowledge: A Knowledge or a TOML file.
        knowledge_cost: Whether to search without the knowledge too, in half of the time.
        start: A graph to improve on.
        time_limit: Seconds from this call. Without one, the search ends by itself.
        memory_limit: Megabytes, or a text such as "2G", that a proof may let the process reach.
            By default it may take half of the free memory.
        seed: Without a time limit, the same seed gives the same network.
        threads: How many to use; by default, one for each core.
        islands: How many searches to run with different seeds, and then recombine.
        cluster: A Dask client or a scheduler's address, to run the islands on. With a time limit
            there is then one for each of its threads, by default.
        callback: Called on this thread with the `seconds`, `score` and `bound` of each
            improvement. Returning True stops the search.
        checkpoint: A graph file, or several, to keep up to date with the best network so far.
        options: Keywords of `read_table`, and of `Knowledge`, such as `max_parents` and `require`.
            The latter hold as well as `knowledge`.
    """
    reading, statements = split_options(options)
    read, settings = source_reader(source, reading), resolve_algorithm(algorithm)
    known = gather_knowledge(knowledge, statements)
    criteria = ScoreOptions(score, iss, edge_penalty, test, alpha, Discretiser(discretise, bins))
    learner = Learner(settings, criteria, known, seed, incomplete, islands)
    inputs = files_among(source, knowledge, start)
    paths = [checkpoint] if isinstance(checkpoint, str | PathLike) else list(checkpoint)
    keep = checkpointer(paths, inputs)
    first = None if start is None else consistent_extension(as_graph(start))
    with connected(cluster) as workers:
        run = Run(time_limit, threads, memory_limit, cluster=workers)
        if workers and not islands:
            learner = replace(learner, islands=run.slots if time_limit else 1)
        given = source if isinstance(source, Oracle) else read()
        stage = run.part(0.5) if knowledge_cost else run
        result = learner.learn(given, stage, first, Watch(callback, keep))
        if knowledge_cost and result.status != "interrupted":
            free = replace(learner, knowledge=Knowledge(max_parents=known.max_parents))
            first = result.graph if traits_of(settings).takes_start else None
            unbound = free.learn(given, run.part(1), first)
            result = replace(result, score_without_knowledge=unbound.score)
    if keep:
        keep(result)
    return replace(result, inputs=inputs)
