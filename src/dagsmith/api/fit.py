"""Giving a graph its parameters."""

from typing import Any, Unpack

from dagsmith.api.arguments import GraphLike, as_graph, as_table, files_among
from dagsmith.data.read import Reading
from dagsmith.learning.result import Result
from dagsmith.network.estimates import Estimator
from dagsmith.network.fitting import fit_network
from dagsmith.network.network import Network
from dagsmith.runtime.errors import InputError


def fit(
    graph: GraphLike,
    data: Any = None,
    *,
    method: str = "bayes",
    iss: float | None = None,
    **reading: Unpack[Reading],
) -> Network:
    """Estimate each node's distribution given its parents.

    Args:
        graph: A graph in any form that `score` takes. A column that it does not mention is a node
            without parents. A partly directed graph is fitted as a consistent extension.
        data: A table. A result of `learn` brings its own.
        method: "bayes" smooths tables and gives unbiased variances; "mle" does neither.
        iss: The imaginary rows that "bayes" spreads over each table; 1 by default.
        reading: Keywords of `read_table`.
    """
    estimator = Estimator(method, iss)
    if data is not None:
        network = fit_network(as_table(data, reading), as_graph(graph), estimator)
    elif isinstance(graph, Result):
        network = graph.fit(estimator)
    else:
        raise InputError("fit needs data: only a result of learn brings its own")
    network.inputs = (*getattr(graph, "inputs", ()), *files_among(graph, data))
    return network
