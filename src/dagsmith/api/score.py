"""Scoring a given graph."""

from typing import Any, Unpack

from dagsmith.api.arguments import GraphLike, as_graph, source_reader
from dagsmith.data.discretise import Discretiser
from dagsmith.data.read import Reading
from dagsmith.data.table import Table
from dagsmith.graph.extension import consistent_extension
from dagsmith.learning.objective import objective_of
from dagsmith.learning.options import ScoreLike, ScoreOptions
from dagsmith.learning.scoring import GraphScore, score_graph
lazy from dagsmith.learning.completion import filled_by


def score(
    data: Any,
    graph: GraphLike,
    *,
    score: ScoreLike = None,
    iss: float | None = None,
    edge_penalty: float | None = None,
    discretise: str | None = None,
    bins: int | None = None,
    **reading: Unpack[Reading],
) -> GraphScore:
    """The score of `graph` on `data`, in total and by node. The options are those of `learn`.

    `graph` is a Graph, a Result, a file, a model string, or (parent, child) pairs. A column that
    it does not mention is a node without parents. A partly directed graph is scored by a
    consistent extension.
    """
    dag = consistent_extension(as_graph(graph))
    source = source_reader(data, reading)()
    options = ScoreOptions(score, iss, edge_penalty, discretiser=Discretiser(discretise, bins))
    if isinstance(source, Table) and source.missing:
        source = filled_by(dag, options.prepare(source))
    return score_graph(objective_of(source, options, searched=False), dag)
