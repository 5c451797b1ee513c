"""Hugin's `normal ( 1.5 + 2 * parent, variance )`, one for each configuration."""

import re
from collections.abc import Sequence

import numpy as np

from dagsmith.formats.networks.draft import Draft
from dagsmith.formats.networks.masking import glimpse
from dagsmith.formats.networks.numerals import parse_numbers
from dagsmith.network.nodes import GaussianNode
from dagsmith.runtime.arrays import Floats
from dagsmith.runtime.errors import InputError

_NORMAL = re.compile(r"normal\s*+\(([^(),]*+),([^(),]*+)\)")
_TERM = re.compile(
    r"\s*+(?P<signs>[-+][-+\s]*+)?"
    r"(?:(?P<number>(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?)"
    r"(?:\s*+\*\s*+(?P<parent>\w++))?|(?P<lone>\w++))\s*+"
)


def parse_regression(name: str, parents: Sequence[str], data: str, draft: Draft) -> GaussianNode:
    discrete = tuple(parent for parent in parents if draft.states(parent))
    continuous = tuple(parent for parent in parents if not draft.states(parent))
    rows, width = draft.reserve(name, discrete, len(continuous) + 1)
    normals = _NORMAL.findall(data)
    if len(normals) != rows or _NORMAL.sub("", data).replace("(", "").replace(")", "").strip():
        raise InputError(f"{name!r} needs normal ( mean, variance ) {rows:,} times, and only that")
    columns = {parent: column for column, parent in enumerate(continuous, 1)}
    coefficients = np.array([_parse_mean(mean, columns, width) for mean, _ in normals])
    variances = parse_numbers([variance for _, variance in normals])
    return GaussianNode(name, continuous, coefficients, variances, discrete)


def _parse_mean(mean: str, columns: dict[str, int], width: int) -> Floats:
    coefficients = [0.0] * width
    offset = 0
    while offset < len(mean) or not offset:
        term = _TERM.match(mean, offset)
        if not term or (offset and not term["signs"]):
            raise InputError(f"expected a linear mean, not {glimpse(mean, offset)}")
        parent = term["parent"] or term["lone"]
        if parent and parent not in columns:
            raise InputError(f"the mean uses {parent!r}, which is not a continuous parent")
        sign = -1 if (term["signs"] or "").count("-") % 2 else 1
        coefficients[columns.get(parent, 0)] += sign * float(term["number"] or 1)
        offset = term.end()
    return np.array(coefficients)


def spell_normals(node: GaussianNode) -> list[str]:
    normals = []
    rows = zip(node.coefficients.tolist(), node.variances.tolist(), strict=True)
    for (intercept, *slopes), variance in rows:
        terms = "".join(
            f" {'-' if slope < 0 else '+'} {abs(slope)!r} * {parent}"
            for slope, parent in zip(slopes, node.continuous_parents, strict=True)
        )
        normals.append(f"normal ( {intercept!r}{terms}, {variance!r} )")
    return normals
