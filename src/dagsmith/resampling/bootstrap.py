"""Learning again from rows drawn with replacement (Friedman, Goldszmidt and Wyner 1999)."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from dagsmith.data.table import Table
from dagsmith.graph.averaging import ArcProbabilities
from dagsmith.graph.graph import Graph
from dagsmith.graph.pairs import Pair
from dagsmith.learning.driver import no_answer
from dagsmith.learning.learner import Learner
from dagsmith.learning.result import Result
from dagsmith.resampling.strengths import Strengths
from dagsmith.runtime.run import Run

_WHOLE_TABLE = -1


def resample(
    table: Table,
    learner: Learner,
    replicates: int,
    threshold: float | None,
    run: Run,
    report: Callable[[int], None],
) -> Strengths:
    """A run that is stopped averages the replicates that it finished."""
    results: list[Result] = []
    classes: list[Graph] = []

    def work() -> None:
        shared = table.in_canonical_order(), learner
        for _, found in run.spread(_replicate, shared, range(_WHOLE_TABLE, replicates)):
            if isinstance(found, Result):
                results.append(found)
            else:
                classes.append(found)

    run.supervise(work, lambda: report(len(classes)))
    if not (results and classes):
        raise no_answer(run)
    result = replace(results[0], data=learner.prepare(table))
    shares = average_classes(result.graph.nodes, classes, learner.knowledge.judge)
    if threshold is None:
        threshold = significance_threshold(shares.adjacencies.values())
    cut_short = [f"only {len(classes):,} of {replicates:,} replicates were finished"]
    return Strengths(
        **vars(shares.consensus(threshold)),
        probabilities=shares,
        threshold=threshold,
        replicates=len(classes),
        result=result,
        status=run.status,
        seconds=run.clock.seconds,
        notes=(*result.notes, *cut_short * (len(classes) < replicates)),
    )


def average_classes(
    nodes: tuple[str, ...],
    graphs: Sequence[Graph],
    judge: Callable[[Graph, bool], tuple[str, ...]] | None = None,
) -> ArcProbabilities:
    """The share of the graphs with each arc. An undirected edge is half an arc each way."""
    halves: Counter[Pair] = Counter()
    for graph in graphs:
        halves.update(2 * graph.arcs + graph.edges + tuple(edge[::-1] for edge in graph.edges))
    shares = {arc: count / (2 * len(graphs)) for arc, count in halves.items()}
    return ArcProbabilities(nodes, shares, "", judge=judge)


def significance_threshold(strengths: Iterable[float]) -> float:
    """The estimate of Scutari and Nagarajan (2013), above which an arc is significant.

    They fit the strengths' distribution function, in the L1 norm, by that of zeros and ones. The
    best level is its median over [0, 1], which is its value at a half.
    """
    return max((each for each in strengths if round(each, 9) <= 0.5), default=0.0)


def _replicate(shared: tuple[Table, Learner], number: int, run: Run) -> Result | Graph:
    table, learner = shared
    if number == _WHOLE_TABLE:
        return replace(learner.learn_to_the_end(table, run), data=None)  # Spares sending it back.
    rows = np.random.default_rng([learner.seed, number]).integers(table.rows, size=table.rows)
    # BDeu gives a node enough parents to tell the rows apart, and so predicts each repeat for
    # nothing. That joins unrelated columns in most replicates. A named score is taken as meant.
    rows = np.unique(rows) if learner.defaults_to_bdeu(table) else np.sort(rows)
    return learner.learn_to_the_end(table.take(rows), run).cpdag
