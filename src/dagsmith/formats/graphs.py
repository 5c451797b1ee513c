"""Reading and writing graph files, in the format that the extension names."""

from collections.abc import Callable

from dagsmith.formats import arc_list, graph_json, model_string
from dagsmith.formats.paths import choose_format, naming
from dagsmith.graph.averaging import Consensus
from dagsmith.graph.graph import Graph
from dagsmith.learning.result import Result
from dagsmith.runtime.files import FilePath, read_text

Structure = Graph | Result | Consensus


def graph_of(network: Structure) -> Graph:
    return network if isinstance(network, Graph) else network.graph


def _as_model_string(network: Structure) -> bytes:
    return f"{graph_of(network).model_string()}\n".encode()


GRAPH_READERS = {
    ".json": graph_json.parse,
    ".csv": arc_list.parse,
    ".tsv": arc_list.parse,
    ".txt": model_string.parse,
    ".modelstring": model_string.parse,
}
GRAPH_WRITERS: dict[str, Callable[[Structure], bytes]] = {
    ".json": lambda network: f"{graph_json.spell(network)}\n".encode(),
    ".csv": lambda network: arc_list.spell(graph_of(network)).encode(),
    ".txt": _as_model_string,
    ".modelstring": _as_model_string,
}


def read_graph(path: FilePath) -> Graph:
    """Read JSON with `arcs`, CSV with the columns `from` and `to`, or a bnlearn model string."""
    parse = choose_format(path, GRAPH_READERS, "read a graph")
    text = read_text(path)
    with naming(path):
        return parse(text)
