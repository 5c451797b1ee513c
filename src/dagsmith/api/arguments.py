"""Turning the many ways to give data, a graph or knowledge into the one that lower layers take."""

from collections.abc import Callable
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from dagsmith.candidates.table import ScoreTable
from dagsmith.data.read import Reading, read_table
from dagsmith.data.table import Table
from dagsmith.formats import model_string
from dagsmith.formats.graphs import read_graph
from dagsmith.formats.knowledge_file import read_knowledge
from dagsmith.formats.networks.files import read_network
from dagsmith.formats.scores import SCORE_READERS, read_scores
from dagsmith.graph.averaging import Consensus
from dagsmith.graph.graph import Graph
from dagsmith.knowledge.knowledge import Knowledge
from dagsmith.knowledge.statements import Arcs, Statements
from dagsmith.learning.networks import Listed
from dagsmith.learning.result import Result
from dagsmith.network.network import Network
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.files import STANDARD_INPUT, FilePath, format_suffix

GraphLike = Graph | Result | Consensus | Listed | Network | FilePath | Arcs


class Options(Statements, Reading, total=False):
    """Keywords of `Knowledge` and of `read_table`."""


def _holds_scores(source: Any) -> bool:
    is_path = isinstance(source, str | PathLike)
    return isinstance(source, ScoreTable) or (is_path and format_suffix(source) in SCORE_READERS)


def split_options(options: Options) -> tuple[Reading, Statements]:
    reading: Any = {key: options.get(key) for key in options if key in Reading.__annotations__}
    statements: Any = {key: options.get(key) for key in options if key not in reading}
    return reading, statements


def source_reader(source: Any, reading: Reading) -> Callable[[], Table | ScoreTable]:
    """A function that reads `source`, so that it can be called once the clock has started."""
    if not _holds_scores(source):
        return partial(read_table, source, **reading)
    if any(not value if key == "header" else value for key, value in reading.items()):
        raise InputError("options for a table's header and columns do not apply to local scores")
    return lambda: source if isinstance(source, ScoreTable) else read_scores(source)


def as_table(source: Any, reading: Reading) -> Table:
    if _holds_scores(source):
        raise InputError("this needs a table of data, and these are local scores")
    return read_table(source, **reading)


def as_graph(given: GraphLike) -> Graph:
    """From a graph, a result, a model string, a file, or (parent, child) pairs."""
    if isinstance(given, Graph):
        return given
    if isinstance(given, Result | Consensus | Listed | Network):
        return given.graph
    if _is_model_string(given):
        return model_string.parse(str(given))
    if isinstance(given, str | PathLike):
        return read_graph(given)
    return Graph(arcs=given)


def as_network(given: Network | FilePath) -> Network:
    if isinstance(given, str | PathLike):
        return read_network(given)
    if not isinstance(given, Network):
        raise InputError(
            f"expected a network or its file, not a {type(given).__name__}; "
            "fit gives a graph its parameters"
        )
    return given


def gather_knowledge(knowledge: Knowledge | FilePath | None, statements: Statements) -> Knowledge:
    stated = Knowledge(**statements)
    if knowledge is None:
        return stated
    if isinstance(knowledge, str | PathLike):
        return stated & read_knowledge(knowledge)
    if not isinstance(knowledge, Knowledge):
        raise InputError(f"knowledge must be a Knowledge or a path, not {type(knowledge).__name__}")
    return stated & knowledge


def files_among(*arguments: object) -> tuple[Path, ...]:
    return tuple(
        Path(given).absolute()
        for given in arguments
        if isinstance(given, str | PathLike)
        and given != STANDARD_INPUT
        and not _is_model_string(given)
    )


def _is_model_string(given: object) -> bool:
    return isinstance(given, str) and given.startswith("[") and given.rstrip().endswith("]")
