"""Rewriting a file in other formats."""

from collections.abc import Iterable
from os import PathLike

from dagsmith.api.output import check_outputs, writers_for
from dagsmith.candidates.table import ScoreTable
from dagsmith.formats.graphs import GRAPH_READERS, read_graph
from dagsmith.formats.networks.files import NETWORK_READERS, NETWORK_WRITERS, read_network
from dagsmith.formats.networks.network_json import NO_PARAMETERS, holds_parameters
from dagsmith.formats.paths import choose_format, naming
from dagsmith.formats.scores import SCORE_READERS, read_scores
from dagsmith.formats.versioned_json import versioned_object
from dagsmith.graph.graph import Graph
from dagsmith.network.network import Network
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.files import FilePath, format_suffix, read_text, write_whole

Content = Network | Graph | ScoreTable


def convert(source: FilePath, target: FilePath | Iterable[FilePath]) -> Content:
    """Write the network, graph or local scores in `source` to each target, and return them.

    The extensions pick the formats. Nothing is written unless every target can hold the content.
    """
    targets = [target] if isinstance(target, str | PathLike) else list(target)
    content = _read(source)
    writers = writers_for(type(content))
    needs_parameters = NETWORK_WRITERS.keys() - writers.keys()
    if isinstance(content, Graph) and not needs_parameters.isdisjoint(map(format_suffix, targets)):
        raise InputError(f"{source}: {NO_PARAMETERS}")
    check_outputs(targets, type(content), [source])
    for path, spelt in [(path, writers[format_suffix(path)](content)) for path in targets]:
        write_whole(path, spelt)
    return content


def _read(source: FilePath) -> Content:
    choose_format(source, GRAPH_READERS | SCORE_READERS, "convert a file")
    suffix = format_suffix(source)
    if suffix in SCORE_READERS:
        return read_scores(source)
    is_network = suffix in NETWORK_READERS
    if suffix == ".json":
        text = read_text(source)
        with naming(source):
            is_network = holds_parameters(versioned_object(text))
    return read_network(source) if is_network else read_graph(source)
