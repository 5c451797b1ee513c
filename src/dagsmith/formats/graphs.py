"""Reading and writing graph files, in the format that the extension names."""

from collections.abc import Callable
from functools import partial

from dagsmith.formats import arc_list, graph_json, graphml, model_string, tetrad
from dagsmith.formats.networks.files import NETWORK_READERS
from dagsmith.formats.paths import choose_format, naming
from dagsmith.graph.averaging import Consensus
from dagsmith.graph.graph import Graph
from dagsmith.learning.result import Result
from dagsmith.network.network import Network
from dagsmith.runtime.files import FilePath, read_text

Structure = Graph | Result | Consensus


def graph_of(network: Structure) -> Graph:
    return network if isinstance(network, Graph) else network.graph


def _as_model_string(network: Structure) -> bytes:
    return f"{graph_of(network).model_string()}\n".encode()


def _parse_text(text: str) -> Graph:
    return tetrad.parse(text) if tetrad.recognises(text) else model_string.parse(text)


def _parse_structure(parse: Callable[[str], Network], text: str) -> Graph:
    return parse(text).graph


GRAPH_READERS: dict[str, Callable[[str], Graph]] = {
    **{suffix: partial(_parse_structure, parse) for suffix, parse in NETWORK_READERS.items()},
    ".json": graph_json.parse,
    ".csv": arc_list.parse,
    ".tsv": arc_list.parse,
    ".txt": _parse_text,
    ".modelstring": model_string.parse,
    ".graphml": graphml.parse,
}
GRAPH_WRITERS: dict[str, Callable[[Structure], bytes]] = {
    ".json": lambda network: f"{graph_json.spell(network)}\n".encode(),
    ".csv": lambda network: arc_list.spell(graph_of(network)).encode(),
    ".txt": _as_model_string,
    ".modelstring": _as_model_string,
    ".graphml": lambda network: graphml.spell(graph_of(network)).encode(),
}


def read_graph(path: FilePath) -> Graph:
    """Read JSON with `arcs`, a CSV of arcs, GraphML, a text graph, or any network's structure."""
    parse = choose_format(path, GRAPH_READERS, "read a graph")
    text = read_text(path)
    with naming(path):
        return parse(text)
