"""Numbers for each node, such as its coordinates, from a mapping or a table's file."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any

import numpy as np

from dagsmith.data.conform import conform
from dagsmith.data.header import column_names
from dagsmith.data.read import read_sheet
from dagsmith.data.variable import Variable
from dagsmith.formats.paths import naming
from dagsmith.graph.pairs import as_name
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.files import FilePath

NodeNumbers = Mapping[Any, Any] | FilePath
Headings = Sequence[Sequence[str]]

COORDINATES = (("x", "lon", "long", "longitude"), ("y", "lat", "latitude"))
VALUES = (("value",),)
_NAMES = ("node", "name")
_LARGEST = 1e300  # So that the difference of two is finite too.


def numbers_by_node(
    what: str, source: NodeNumbers, nodes: Sequence[str], headings: Headings
) -> dict[str, list[float]]:
    """A number for each heading. Names that are no node, and missing numbers, are passed over."""
    if isinstance(source, str | PathLike):
        source = _read(source, nodes, headings)
    if not hasattr(source, "items"):
        raise InputError(f"{what} must be a dict by node or a file, not {type(source).__name__}")
    given = {as_name(name): entry for name, entry in source.items()}
    found = {
        node: _numbers(f"the {what} of {node!r}", given[node], len(headings))
        for node in nodes
        if node in given
    }
    if nodes and not found:
        raise InputError(f"the {what} name no node of the graph")
    return {node: numbers for node, numbers in found.items() if not np.isnan(numbers).any()}


def _numbers(what: str, entry: Any, count: int) -> list[float]:
    refusal = InputError(
        f"{what} must be {'a finite number' if count == 1 else 'two finite numbers'}, "
        f"not {entry!r:.80}"
    )
    try:
        numbers = np.asarray(entry, float).reshape(count)
    except TypeError, ValueError, OverflowError:
        raise refusal from None
    if (np.abs(numbers) > _LARGEST).any():
        raise refusal
    return numbers.tolist()


def _read(path: FilePath, nodes: Sequence[str], headings: Headings) -> dict[str, list[float]]:
    sheet = read_sheet(path, True, lambda _: True)
    with naming(path):
        name, *others = _columns(column_names(sheet), (_NAMES, *headings))
        codes = conform(sheet, [Variable(name, tuple(nodes))]).columns[name].values.tolist()
        table = conform(sheet, map(Variable, others))
        if table.strays:
            raise InputError(table.strays[0])
        rows = np.column_stack([table.columns[each].values for each in others]).tolist()
        found: dict[str, list[float]] = {}
        for code, row in zip(codes, rows, strict=True):
            if code >= 0 and found.setdefault(nodes[code], row) is not row:
                raise InputError(f"{nodes[code]!r} has more than one row")
    return found


def _columns(names: Sequence[str], headings: Headings) -> list[str]:
    """The column under each heading. The others fill the gaps in their order."""
    if len(names) < len(headings):
        wanted = ", ".join(spellings[0] for spellings in headings)
        raise InputError(f"expected a header and the columns {wanted}")
    known = [next((name for name in names if name.casefold() in each), None) for each in headings]
    others = (name for name in names if name not in known)
    return [next(others) if name is None else name for name in known]
