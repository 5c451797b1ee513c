"""Refusing a path that will not do, and writing a list of networks."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from dagsmith.formats import networks_json
from dagsmith.formats.paths import choose_format
from dagsmith.learning.networks import Networks
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.files import FilePath, write_whole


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
