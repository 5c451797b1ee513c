"""Finding a network."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Unpack

from dagsmith.api.arguments import (
    GraphLike,
    as_graph,
    files_among,
    gather_knowledge,
    source_reader,
)
from dagsmith.criteria.independence.settings import Oracle, TestLike
from dagsmith.data.table import Table
from dagsmith.graph.extension import consistent_extension
from dagsmith.knowledge.knowledge import Knowledge
from dagsmith.knowledge.statements import Statements
from dagsmith.learning.driver import Callback, find_network
from dagsmith.learning.objective import ScoreLike, ScoreOptions, objective_of
from dagsmith.learning.result import Result
from dagsmith.runtime.errors import InputError, check_count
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
    test: TestLike = None,
    alpha: float | None = None,
    knowledge: Knowledge | FilePath | None = None,
    knowledge_cost: bool = False,
    start: GraphLike | None = None,
    time_limit: float | None = None,
    memory_limit: float | str | None = None,
    seed: int = 0,
    threads: int | None = None,
    callback: Callback | None = None,
    header: bool = True,
    discrete: Iterable[str] = (),
    continuous: Iterable[str] = (),
    all_discrete: bool = False,
    **statements: Unpack[Statements],
) -> Result:
    """Search for the network with the highest score. Ctrl-C returns the best so far.

    Args:
        source: A table (a path, frame, array or dict of columns), or local scores (a .jkl,
            .scores or .pss file, or a ScoreTable), or an Oracle.
        score: A name, settings such as `BDeu(iss=10)`, or a function. None suits it to the data.
        algorithm: A name, or settings such as `Minobs(population=40)`.
        iss: The imaginary sample size of BDeu.
        edge_penalty: Taken off the score for each arc.
        test: For the algorithms that use one: a name, settings such as `G2(adjusted=True)`, or a
            function. None suits it to the data.
        alpha: The test's level of significance.
        knowledge: A Knowledge or a TOML file.
        knowledge_cost: Whether to search without the knowledge too, in half of the time.
        start: A graph to improve on.
        time_limit: Seconds from this call. Without one, the search does a fixed amount of work.
        memory_limit: Megabytes, or a text such as "2G", that a proof may let the process reach.
            By default it may take half of the free memory.
        seed: Without a time limit, the same seed gives the same network.
        threads: How many to use; by default, one for each core.
        callback: Called on this thread with the `seconds`, `score` and `bound` of each
            improvement. Returning True stops the search.
        header, discrete, continuous, all_discrete: As for `read_table`.
        statements: Keywords of `Knowledge`, such as `max_parents`, `require` and `forbid`. They
            hold as well as `knowledge`.
    """
    check_count("the seed", seed)
    read = source_reader(source, header, discrete, continuous, all_discrete)
    settings = resolve_algorithm(algorithm)
    traits = traits_of(settings)
    if not traits.takes_test and (test is not None or alpha is not None):
        raise InputError(f"{settings.name} uses no test; choose an algorithm such as pc or mmhc")
    run = Run(time_limit, threads, memory_limit)
    if knowledge_cost and run.time_limit:
        run.time_limit /= 2
    known = gather_knowledge(knowledge, statements)
    first = None if start is None else consistent_extension(as_graph(start))
    given = source if isinstance(source, Oracle) else read()
    if score is None and iss is None and isinstance(given, Table):
        score = traits.default_score
    objective = objective_of(given, ScoreOptions(score, iss, edge_penalty, test, alpha))
    result = find_network(
        objective, settings, known, run, start=first, seed=seed, callback=callback
    )
    if knowledge_cost and result.status != "interrupted":
        rest = run.time_limit and max(2 * run.time_limit - run.clock.seconds, 1e-3)
        free = find_network(
            objective, settings, Knowledge(max_parents=known.max_parents),
            Run(rest, threads, memory_limit), start=result.graph if traits.takes_start else None,
            seed=seed,
        )  # fmt: skip
        result = replace(result, score_without_knowledge=free.score)
    data = given if isinstance(given, Table) else None
    return replace(result, data=data, inputs=files_among(source, knowledge, start))
