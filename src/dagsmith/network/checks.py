"""What makes a node's parameters a distribution."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from dagsmith.network.nodes import DiscreteNode, GaussianNode, Node, count_configurations
from dagsmith.runtime.errors import InputError

# Files round their numbers: three times 0.33 is meant as a distribution.
_ROUNDING = 0.0201
# Rows this close to a sum of one keep every digit, so that a round trip changes nothing.
_EXACT = 1e-13


def checked_node(node: Node, nodes: Mapping[str, Node], spell_row: Callable[[int], str]) -> Node:
    """`node` with read-only float arrays, and with rounded rows scaled to sum to one."""
    if len(set(node.parents)) < len(node.parents):
        raise InputError(f"{node.name!r} lists a parent twice")
    arities = []
    for name in node.parents:
        parent = nodes[name]
        if isinstance(parent, DiscreteNode) != (name in node.discrete_parents):
            wanted = "discrete" if name in node.discrete_parents else "continuous"
            raise InputError(f"{name!r} must be {wanted} to be that parent of {node.name!r}")
        if isinstance(parent, DiscreteNode):
            arities.append(len(parent.states))
    if isinstance(node, GaussianNode):
        return _checked_regression(node, arities)
    return _checked_table(node, arities, spell_row)


def _checked_table(
    node: DiscreteNode, arities: list[int], spell_row: Callable[[int], str]
) -> DiscreteNode:
    name, width = node.name, len(node.states)
    if not width:
        raise InputError(f"{name!r} has no states")
    if len(set(node.states)) < width:
        raise InputError(
            f"{name!r} has the state {Counter(node.states).most_common(1)[0][0]!r} twice"
        )
    if node.bins and len(node.bins.centres) != width:
        raise InputError(f"{name!r} has {width} states but {len(node.bins.centres)} bins")
    table = _shaped(name, node.table, count_configurations(name, arities, width), width)
    if not (table.min() >= 0 and table.max() <= 1 + _ROUNDING):
        raise InputError(f"{name!r} has a probability that is not between 0 and 1")
    sums = table.sum(axis=1)
    errors = np.abs(sums - 1)
    if errors[worst := int(errors.argmax())] > _ROUNDING:
        given = f" given {spell_row(worst)}" if arities else ""
        raise InputError(f"the probabilities of {name!r}{given} sum to {sums[worst]:.6g}, not 1")
    if errors[worst] > _EXACT:
        table /= np.where(errors > _EXACT, sums, 1.0)[:, None]
    table.flags.writeable = False
    return replace(node, table=table)


def _checked_regression(node: GaussianNode, arities: list[int]) -> GaussianNode:
    name, width = node.name, len(node.continuous_parents) + 1
    rows = count_configurations(name, arities, width + 1)
    coefficients = _shaped(name, node.coefficients, rows, width)
    variances = _shaped(name, node.variances, rows, 1)[:, 0]
    if not (np.isfinite(coefficients).all() and 0 < variances.min() <= variances.max() < np.inf):
        raise InputError(f"{name!r} needs finite coefficients and a finite variance above zero")
    coefficients.flags.writeable = variances.flags.writeable = False
    return replace(node, coefficients=coefficients, variances=variances)


def _shaped(name: str, given: object, rows: int, width: int) -> np.ndarray:
    try:
        numbers = np.array(given, np.float64, order="C")
    except TypeError, ValueError, OverflowError:
        raise InputError(f"the parameters of {name!r} are not a table of numbers") from None
    if numbers.size != rows * width or (numbers.ndim > 1 and numbers.shape[-1] != width):
        raise InputError(
            f"{name!r} needs {rows:,} rows of {width:,} numbers, and has {numbers.size:,} "
            f"numbers in the shape {numbers.shape}"
        )
    return numbers.reshape(rows, width)
