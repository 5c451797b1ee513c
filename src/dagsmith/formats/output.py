"""Writing a result, a graph or a score table, and refusing a path that will not do."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from dagsmith.candidates.table import ScoreTable
from dagsmith.formats import networks_json
from dagsmith.formats.graphs import GRAPH_WRITERS
from dagsmith.formats.paths import choose_format
from dagsmith.formats.scores import SCORE_WRITERS
from dagsmith.graph.averaging import Consensus
from dagsmith.graph.graph import Graph
from dagsmith.learning.networks import Networks
from dagsmith.learning.result import Result
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.files import FilePath, format_suffix, write_whole


def write(item: Result | Graph | Consensus | Networks | ScoreTable, path: FilePath) -> None:
    """Write `item` whole or not at all. The extension picks the format; .gz after it compresses."""
    if isinstance(item, ScoreTable):
        check_output(path, SCORE_WRITERS)
        write_whole(path, SCORE_WRITERS[format_suffix(path)](item).encode())
    elif isinstance(item, Networks):
        write_networks(item, path, {})
    elif isinstance(item, Result | Graph | Consensus):
        check_output(path, GRAPH_WRITERS, item.inputs if isinstance(item, Result) else ())
        write_whole(path, GRAPH_WRITERS[format_suffix(path)](item))
    else:
        raise InputError(f"can write results, graphs and score tables, not {type(item).__name__}")


def write_networks(networks: Networks, path: FilePath, more: Mapping[str, object]) -> None:
    check_output(path, {".json": None}, networks.inputs)
    write_whole(path, map(str.encode, networks_json.pieces(networks, more)))


def check_output(
    path: FilePath, writers: Mapping[str, object], inputs: Iterable[FilePath] = ()
) -> None:
    """Refuse now, before any long work, what could not or should not be written afterwards."""
    choose_format(path, writers, "write this")
    try:
        problem = _problem_with(Path(path), [Path(each) for each in inputs])
    except OSError as error:
        problem = error.strerror
    if problem:
        raise InputError(f"cannot write {path}: {problem}")


def _problem_with(target: Path, inputs: Iterable[Path]) -> str | None:
    if not target.parent.is_dir():
        return f"there is no folder {target.parent}"
    if not os.access(target.parent, os.W_OK):
        return f"the folder {target.parent} is read-only"
    if target.is_dir():
        return "it is a folder"
    if target.exists() and any(each.exists() and each.samefile(target) for each in inputs):
        return "it is an input"
    return None
