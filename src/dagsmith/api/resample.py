"""How far a network can be trusted: the bootstrap and cross-validation."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import product
from os import PathLike
from typing import Any, Unpack

from dagsmith.api.arguments import as_graph, as_table, files_among
from dagsmith.api.learning import USUAL_ALGORITHM, Learning, split_learning
from dagsmith.graph.averaging import check_threshold
from dagsmith.graph.graph import Graph
from dagsmith.graph.pairs import Name, as_name
from dagsmith.learning.learner import Learner
from dagsmith.resampling.bootstrap import resample
from dagsmith.resampling.strengths import Strengths
from dagsmith.resampling.validation import Validation, cross_validate
from dagsmith.runtime.cluster import connected
from dagsmith.runtime.errors import check_count
from dagsmith.runtime.run import Run
from dagsmith.search.problem import Algorithm

Progress = Callable[[int], None]


def bootstrap(
    data: Any,
    *,
    replicates: int = 200,
    threshold: float | None = None,
    algorithm: str | Algorithm = USUAL_ALGORITHM,
    score: Any = None,
    time_limit: float | None = None,
    threads: int | None = None,
    cluster: Any = None,
    progress: Progress = lambda _: None,
    **options: Unpack[Learning],
) -> Strengths:
    """The strength and direction of each arc over resampled rows, and an averaged network.

    Args:
        replicates: How many times to learn again.
        threshold: The strength above which an arc is kept. By default, it is estimated.
        time_limit: Seconds for all. Then, or on Ctrl-C, the finished replicates are averaged.
        progress: Called often, on this thread, with the number of finished replicates.
        algorithm, score, threads, cluster, options: As for `learn`.
    """
    check_count("the number of replicates", replicates, least=1)
    if threshold is not None:
        check_threshold(threshold)
    learner, reading = split_learning(algorithm, score, options)
    with connected(cluster) as workers:
        run = Run(time_limit, threads, cluster=workers)
        found = resample(as_table(data, reading), learner, replicates, threshold, run, progress)
    inputs = files_among(data, options.get("knowledge"))
    return replace(found, result=replace(found.result, inputs=inputs))


def validate(
    data: Any,
    *,
    algorithm: Any = None,
    score: Any = None,
    graph: Any = None,
    target: Name | Iterable[Name] = (),
    folds: int = 10,
    threads: int | None = None,
    cluster: Any = None,
    progress: Progress = lambda _: None,
    **options: Unpack[Learning],
) -> Validation:
    """Compare ways to learn by the log-likelihood and prediction error of held-out rows.

    Args:
        algorithm, score: As for `learn`, or lists. Every pairing is tried.
        graph: A graph or a list of them, which each fold fits without learning.
        target: The nodes to predict, each from all the others.
        progress: Called often, on this thread, with the number of networks that are done.
        threads, cluster, options: As for `learn`.
    """
    check_count("the number of folds", folds, least=2)
    is_pairs = isinstance(graph, list) and any(isinstance(each, tuple | list) for each in graph)
    graphs = [] if graph is None else [graph] if is_pairs else _several(graph)
    methods: dict[str, Learner | Graph] = {
        str(each) if isinstance(each, str | PathLike) else f"graph {number}": as_graph(each)
        for number, each in enumerate(graphs, start=1)
    }
    learner, reading = split_learning(USUAL_ALGORITHM, None, options)
    if not graphs or algorithm or score:
        for pair in product(_several(algorithm or USUAL_ALGORITHM), _several(score)):
            name = ", ".join(str(getattr(each, "description", each)) for each in pair if each)
            methods[name] = split_learning(*pair, options)[0]
    targets = list(dict.fromkeys(map(as_name, _several(target))))
    with connected(cluster) as workers:
        table, run = as_table(data, reading), Run(None, threads, cluster=workers)
        return cross_validate(table, methods, targets, folds, learner.seed, run, progress)


def _several(given: Any) -> list[Any]:
    return list(given) if isinstance(given, list | tuple) else [given]
