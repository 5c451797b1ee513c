"""Giving a graph its parameters."""

from collections.abc import Mapping
from typing import Any, Unpack

from dagsmith.api.arguments import GraphLike, as_graph, as_table, files_among
from dagsmith.data.bins import Bins
from dagsmith.data.discretise import Discretiser, with_bins
from dagsmith.data.read import Reading
from dagsmith.formats.graph_json import parse_bins
from dagsmith.formats.networks.files import NETWORK_READERS, read_network
from dagsmith.formats.networks.network_json import holds_parameters
from dagsmith.formats.paths import naming
from dagsmith.formats.versioned_json import versioned_object
from dagsmith.learning.result import Result
from dagsmith.network.estimates import Estimator
from dagsmith.network.fitting import fit_network
from dagsmith.network.network import Network
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.files import format_suffix, read_text


def fit(
    graph: GraphLike,
    data: Any = None,
    *,
    method: str = "bayes",
    iss: float | None = None,
    discretise: str | None = None,
    bins: int | None = None,
    **reading: Unpack[Reading],
) -> Network:
    """Estimate each node's distribution given its parents.

    Args:
        graph: A graph in any form that `score` takes. A column that it does not mention is a node
            without parents. A partly directed graph is fitted as a consistent extension.
        data: A table. A result of `learn` brings its own.
        method: "bayes" smooths tables and gives unbiased variances; "mle" does neither.
        iss: The imaginary rows that "bayes" spreads over each table; 1 by default.
        discretise, bins: As for `learn`. By default numbers are cut as they were when the graph
            was learnt, if it is a result or its file; and otherwise only if one is the parent of
            a category.
        reading: Keywords of `read_table`.
    """
    estimator, discretiser = Estimator(method, iss), Discretiser(discretise, bins)
    dag, origin = as_graph(graph), getattr(graph, "result", graph)
    if data is not None:
        table = as_table(data, reading)
    elif isinstance(origin, Result) and origin.data:
        table = origin.data
    else:
        raise InputError("fit needs data: only a result learnt from a table brings its own")
    if discretiser.is_asked_for:
        table = discretiser.apply(table)
    else:
        table = with_bins(table, _bins_of(origin))
    network = fit_network(table, dag, estimator)
    network.inputs = (*getattr(graph, "inputs", ()), *files_among(graph, data))
    return network


def _bins_of(given: object) -> Mapping[str, Bins]:
    for path in files_among(given):
        if format_suffix(path) == ".json":
            text = read_text(path)
            with naming(path):
                if not holds_parameters(versioned_object(text)):
                    return parse_bins(text)
        if format_suffix(path) in NETWORK_READERS:
            given = read_network(path)
    if isinstance(given, Network):
        return {name: each.bins for name, each in given.variables.items() if each.bins}
    return getattr(given, "bins", {})
