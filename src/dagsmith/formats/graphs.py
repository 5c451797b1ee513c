"""Reading and writing graph files, in the format that the extension names."""

from collections.abc import Callable, Mapping
from functools import partial

from dagsmith.formats import arc_list, dot, graph_json, model_string, picture
from dagsmith.formats.paths import choose_format, naming
from dagsmith.graph.averaging import Consensus
from dagsmith.graph.graph import Graph
from dagsmith.graph.pairs import Pair
from dagsmith.learning.result import Result
from dagsmith.runtime.files import FilePath, read_text

Network = Graph | Result | Consensus


def graph_of(network: Network) -> Graph:
    return network if isinstance(network, Graph) else network.graph


def _undetermined(network: Network) -> tuple[Pair, ...]:
    return () if isinstance(network, Graph) else network.undetermined


def _weights(network: Network) -> Mapping[Pair, float] | None:
    return network.weights if isinstance(network, Consensus) else None


def _as_dot(network: Network) -> bytes:
    return dot.spell(graph_of(network), _undetermined(network), None, _weights(network)).encode()


def _as_picture(image_format: str, network: Network) -> bytes:
    return picture.draw(graph_of(network), _undetermined(network), image_format, _weights(network))


def _as_model_string(network: Network) -> bytes:
    return f"{graph_of(network).model_string()}\n".encode()


GRAPH_READERS = {
    ".json": graph_json.parse,
    ".csv": arc_list.parse,
    ".tsv": arc_list.parse,
    ".txt": model_string.parse,
    ".modelstring": model_string.parse,
}
GRAPH_WRITERS: dict[str, Callable[[Network], bytes]] = {
    ".json": lambda network: f"{graph_json.spell(network)}\n".encode(),
    ".csv": lambda network: arc_list.spell(graph_of(network)).encode(),
    ".txt": _as_model_string,
    ".modelstring": _as_model_string,
    ".dot": _as_dot,
    ".gv": _as_dot,
    ".svg": partial(_as_picture, "svg"),
    ".png": partial(_as_picture, "png"),
    ".pdf": partial(_as_picture, "pdf"),
}


def read_graph(path: FilePath) -> Graph:
    """Read JSON with `arcs`, CSV with the columns `from` and `to`, or a bnlearn model string."""
    parse = choose_format(path, GRAPH_READERS, "read a graph")
    text = read_text(path)
    with naming(path):
        return parse(text)
