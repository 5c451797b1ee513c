"""Hugin's NET language, for one network of discrete and continuous chance nodes."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from dagsmith.formats.aliases import identifiers_or_numbers, node_identifiers, positions
from dagsmith.formats.networks.disguise import Disguise
from dagsmith.formats.networks.draft import Draft, shaped
from dagsmith.formats.networks.masking import glimpse, masked, names_in, skip_blanks
from dagsmith.formats.networks.normals import parse_regression, spell_normals
from dagsmith.formats.networks.numerals import parse_numbers, spell_rows
from dagsmith.formats.networks.placement import centres
from dagsmith.formats.places import at_offset, fault
from dagsmith.formats.remarks import spell_remarks
from dagsmith.network.network import Network
from dagsmith.network.nodes import DiscreteNode
from dagsmith.runtime.arrays import Floats
from dagsmith.runtime.errors import InputError

# A string that is never closed runs to the end, so nothing is scanned twice.
_IGNORED = re.compile(r'"(?P<string>(?:[^"\\]|\\.)*+)"?|%[^\n]*+', re.DOTALL)
_BLOCK = re.compile(r"([^{};]*+)\{([^{}]*+)\}")
_POTENTIAL = re.compile(r"potential\s*+\(\s*+([^\s()|]++)\s*+(?:\|([^()|]*+))?\)\s*+")
_CHANCE_NODES = (["node"], ["discrete", "node"], ["continuous", "node"])
# What the line-by-line readers of other programs take for syntax, even within a string.
_UNFIT_FOR_LABELS = re.compile(r'[^ -~]|["\\%{}();|=]|/[/*]|node ')

Attributes = dict[str, str]


def parse(text: str) -> Network:
    draft = Draft(text)
    text = masked(text, _IGNORED)
    potentials = []
    for block in _blocks(text):
        with at_offset(text, block.start()):
            *kind, name = block[1].split() or [""]
            if family := _POTENTIAL.fullmatch(block[1]):
                potentials.append((block.start(), family, _attributes(block[2])))
            elif kind in _CHANCE_NODES:
                draft.declare(
                    name, None if "continuous" in kind else _states(_attributes(block[2]))
                )
            elif kind or name != "net":
                raise InputError(
                    f"expected net, a chance node or a potential, not {glimpse(block[1])}"
                )
    for offset, family, attributes in potentials:
        with at_offset(text, offset):
            _read_potential(family[1], names_in(family[2] or ""), attributes, draft)
    return draft.finish()


def _blocks(text: str) -> Iterator[re.Match[str]]:
    offset = skip_blanks(text, 0)
    while offset < len(text):
        block = _BLOCK.match(text, offset)
        if not block:
            found = glimpse(text, offset)
            raise fault(text, offset, f"expected one closed {{ }} with none inside it at {found}")
        yield block
        offset = skip_blanks(text, block.end())


def _attributes(body: str) -> Attributes:
    attributes = {}
    for statement in filter(None, map(str.strip, body.split(";"))):
        key, equals, value = statement.partition("=")
        if not equals or not key.strip().isidentifier():
            raise InputError(f"expected name = value; in this block, not {glimpse(statement)}")
        attributes[key.strip()] = value
    return attributes


def _flattened(nested: str) -> str:
    return nested.replace("(", " ").replace(")", " ")


def _states(attributes: Attributes) -> list[str]:
    labels = names_in(_flattened(attributes.get("states", "")))
    if any(labels):
        return [re.sub(r'\\(["\\])', r"\1", label) for label in labels]
    # Numbered and interval nodes often leave their labels empty.
    values = _flattened(attributes.get("state_values", "")).split()
    if "interval" in attributes.get("subtype", ""):
        values = [f"[{low}, {high})" for low, high in pairwise(values)]
    return values or positions(labels)


def _read_potential(name: str, parents: list[str], attributes: Attributes, draft: Draft) -> None:
    if not draft.states(name):
        draft.add(parse_regression(name, parents, attributes.get("data", ""), draft))
        return
    shape = draft.reserve(name, parents)
    if "data" in attributes:
        weights = shaped(name, parse_numbers(_flattened(attributes["data"]).split()), shape)
        draft.add_table(name, parents, _normalised(name, weights, draft.notes))
    elif "model_data" in attributes:
        raise InputError(f"{name!r} has expressions but no data: generate its table in Hugin")
    else:
        draft.notes.append(f"the potential of {name!r} has no data, and so is uniform")
        draft.add_table(name, parents, np.broadcast_to(1 / shape[1], shape))


def _normalised(name: str, weights: Floats, notes: list[str]) -> Floats:
    """Hugin takes any weights, such as counts. Rows that are merely rounded are scaled later."""
    with np.errstate(all="ignore"):
        sums = weights.sum(axis=1, keepdims=True)
        is_scaled = (np.abs(sums - 1) > 0.01) & (sums > 0)
        if is_scaled.any():
            notes.append(f"the weights of {name!r} were scaled so that each row sums to 1")
        return weights / np.where(is_scaled, sums, 1)


def spell(network: Network) -> str:
    disguise = Disguise(network, node_identifiers, identifiers_or_numbers)
    places = centres(network.graph)
    top = max(y for _, y in places.values())
    lines = ["net", "{", "}"]
    for name, alias in disguise.aliases.items():
        node, (x, y) = disguise.nodes[alias], places[name]
        if isinstance(node, DiscreteNode):
            states = " ".join(f'"{state}"' for state in node.states)
            lines += [f"node {alias}", "{", f"  states = ( {states} );"]
        else:
            lines += [f"continuous node {alias}", "{"]
        label = alias if _UNFIT_FOR_LABELS.search(name) else name
        lines += [f'  label = "{label}";', f"  position = ( {x} {top - y} );", "}"]
    for name, alias in disguise.aliases.items():
        node = disguise.nodes[alias]
        arities = [len(network.states(parent)) for parent in network[name].discrete_parents]
        if isinstance(node, DiscreteNode):
            data = _nested([f"({row})" for row in spell_rows(node.table)], arities)
        else:
            data = _nested(spell_normals(node), arities or [1])
        family = f"{alias} | {' '.join(node.parents)}" if node.parents else alias
        lines += [f"potential ( {family} )", "{", f"  data = {data};", "}"]
    return "\n".join([*lines, *spell_remarks(disguise.remarks, "%"), ""])


def _nested(rows: list[str], arities: Sequence[int]) -> str:
    for arity in reversed(arities):
        groups = (rows[start : start + arity] for start in range(0, len(rows), arity))
        rows = ["(" + "\n    ".join(group) + ")" for group in groups]
    return rows[0]
