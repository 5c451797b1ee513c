"""Writing any result, in the format that the extension names."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from dagsmith.candidates.table import ScoreTable
from dagsmith.formats.graphs import GRAPH_WRITERS
from dagsmith.formats.networks.files import NETWORK_WRITERS
from dagsmith.formats.output import check_output, write_networks
from dagsmith.formats.scores import SCORE_WRITERS
from dagsmith.formats.tables import TABLE_WRITERS
from dagsmith.graph.averaging import Consensus
from dagsmith.graph.graph import Graph
from dagsmith.learning.networks import Networks
from dagsmith.learning.result import Result
from dagsmith.network.estimates import Estimator
from dagsmith.network.network import Network
from dagsmith.resampling.strengths import Strengths
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.files import FilePath, format_suffix, write_whole
from dagsmith.views.writers import VIEW_WRITERS

Content = bytes | Iterable[bytes]
Writer = Callable[[Any], Content]


def write(item: Any, path: FilePath) -> None:
    """Write `item` whole or not at all. The extension picks the format; .gz after it compresses."""
    if isinstance(item, Networks):
        write_networks(item, path, {})
        return
    writers = writers_for(type(item))
    check_output(path, writers, getattr(item, "inputs", ()))
    write_whole(path, writers[format_suffix(path)](item))


def check_outputs(paths: Iterable[FilePath], kind: type, inputs: Iterable[FilePath]) -> None:
    """Refuse, before the work, each path to which an item of this kind could not be written."""
    for path in paths:
        check_output(path, writers_for(kind), inputs)


def writers_for(kind: type) -> Mapping[str, Writer]:
    if issubclass(kind, ScoreTable):
        return {suffix: partial(_encoded, spell) for suffix, spell in SCORE_WRITERS.items()}
    if issubclass(kind, Network):
        of_graph = {suffix: partial(_of_graph, each) for suffix, each in GRAPH_WRITERS.items()}
        return {**of_graph, **NETWORK_WRITERS, **VIEW_WRITERS}
    if issubclass(kind, Result | Strengths):
        fitted = {suffix: partial(_of_fitted, each) for suffix, each in NETWORK_WRITERS.items()}
        return {**fitted, **GRAPH_WRITERS, **VIEW_WRITERS}
    if issubclass(kind, Graph | Consensus):
        return {**GRAPH_WRITERS, **VIEW_WRITERS}
    if hasattr(kind, "to_polars") or hasattr(kind, "write_parquet"):
        return {suffix: partial(_of_rows, each) for suffix, each in TABLE_WRITERS.items()}
    raise InputError(
        f"can write results, graphs, networks, rows and score tables, not {kind.__name__}"
    )


def _encoded(spell: Callable[[Any], str], item: Any) -> bytes:
    return spell(item).encode()


def _of_rows(writer: Writer, rows: Any) -> Content:
    return writer(rows.to_polars() if hasattr(rows, "to_polars") else rows)


def _of_fitted(writer: Writer, item: Result | Strengths) -> Content:
    result = item if isinstance(item, Result) else replace(item.result, graph=item.graph)
    return writer(result.fit(Estimator()))


def _of_graph(writer: Writer, network: Network) -> Content:
    return writer(network.graph)
