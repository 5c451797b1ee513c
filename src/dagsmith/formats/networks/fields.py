"""The JSON fields that our own files and the remarks in other formats share."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from dagsmith.data.bins import Bins
from dagsmith.graph.pairs import as_name
from dagsmith.network.nodes import DiscreteNode, Node
from dagsmith.runtime.errors import InputError

_KINDS: dict[type, str] = {list: "a list", dict: "an object"}


def field(fields: object, key: str, kind: type, default: object = None) -> Any:
    """The list or object under `key`, which must be there unless it has a default."""
    found = fields.get(key, default) if isinstance(fields, Mapping) else None
    if not isinstance(found, kind):
        raise InputError(f"expected {_KINDS[kind]} under the key {key!r}")
    return found


def texts(fields: object, key: str, default: object = None) -> tuple[str, ...]:
    return tuple(map(as_name, field(fields, key, list, default)))


def numbers(fields: object, key: str) -> tuple[float, ...]:
    found = field(fields, key, list)
    # A whole number in JSON may be too large for any float.
    if not all(type(each) is float or (type(each) is int and abs(each) < 1e308) for each in found):
        raise InputError(f"expected a list of numbers under the key {key!r}")
    return tuple(map(float, found))


def fitting_fields(node: Node) -> dict[str, Any]:
    """What fitting left on a node besides its parameters."""
    fields: dict[str, Any] = {}
    if isinstance(node, DiscreteNode) and node.bins:
        cuts, centres = ([*map(float, each)] for each in (node.bins.cuts, node.bins.centres))
        fields["bins"] = {"cuts": cuts, "centres": centres}
    if len(node.unseen):
        fields["unseen"] = np.asarray(node.unseen).tolist()
    return fields


def bins_in(fields: object) -> Bins:
    return Bins(numbers(fields, "cuts"), numbers(fields, "centres"))


def with_fitting_fields(node: Node, fields: Mapping[str, Any]) -> Node:
    if isinstance(node, DiscreteNode) and fields.get("bins") is not None:
        node = replace(node, bins=bins_in(fields["bins"]))
    rows = len(node.table if isinstance(node, DiscreteNode) else node.variances)
    unseen = field(fields, "unseen", list, [])
    if not all(type(row) is int and 0 <= row < rows for row in unseen):
        raise InputError(f"'unseen' must list rows from 0 to {rows - 1}")
    return replace(node, unseen=np.array(unseen, np.int64))
