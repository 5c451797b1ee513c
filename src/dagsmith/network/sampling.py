"""Drawing rows from a network, each node after its parents."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dagsmith.data.cells import code_type
from dagsmith.network.model import Model
from dagsmith.network.nodes import DiscreteNode, GaussianNode, number_configurations
from dagsmith.runtime.arrays import Floats, Ints, Longs
from dagsmith.runtime.chance import bits_at
from dagsmith.runtime.compile import kernel

Draws = dict[str, NDArray[Any]]

_ROWS_A_BLOCK = 1024


def draw_rows(
    model: Model,
    rows: int,
    generator: np.random.Generator,
    given: Mapping[str, Any],
    forced: Mapping[str, Any],
    names: Collection[str] | None = None,
) -> tuple[Draws, Floats]:
    """Columns for the `names`, which must include their ancestors, with some nodes held fixed
    at a value, or at a value for each row.

    Also the log of each row's weight: the likelihood of what is `given`.
    """
    draws: Draws = {}
    log_weights = np.zeros(rows)
    for name in model.order:
        if names is not None and name not in names:
            continue
        node, held = model[name], forced.get(name, given.get(name))
        dtype = code_type(len(node.states)) if isinstance(node, DiscreteNode) else np.dtype(float)
        if held is not None:
            draws[name] = np.asarray(held, dtype) if np.ndim(held) else np.full(rows, held, dtype)
        if name in forced:
            continue
        # A given state is numbered with its parents', which makes it a place in the table.
        is_looked_up = isinstance(node, DiscreteNode) and held is not None
        members = (*node.discrete_parents, *[name] * is_looked_up)
        arities = [len(model.states(member)) for member in members]
        cells = number_configurations([draws[member] for member in members], arities, rows)
        if isinstance(node, DiscreteNode):
            if is_looked_up:
                log_weights += _logs_at(node.table, cells)
            else:
                draws[name] = _draw_states(node, cells, generator).astype(dtype)
            continue
        chosen = cells.astype(np.intp) if members else 0
        means, deviations = _means(node, chosen, draws), np.sqrt(node.variances)
        if held is None:
            draws[name] = noise = generator.standard_normal(rows)
            noise *= deviations.take(chosen)
            noise += means
        else:
            errors = draws[name] - means
            errors *= (0.5**0.5 / deviations).take(chosen)
            log_weights -= np.square(errors, out=errors)
            log_weights -= np.log(deviations * np.sqrt(2 * np.pi)).take(chosen)
    return draws, log_weights


def _logs_at(table: Floats, places: NDArray[Any]) -> Floats:
    """Takes the logarithm of whichever are fewer: the entries or the places."""
    with np.errstate(divide="ignore"):
        return (
            np.log(table).take(places) if table.size < len(places) else np.log(table.take(places))
        )


def _means(node: GaussianNode, configurations: Any, draws: Draws) -> Any:
    intercepts, *slopes = node.coefficients.T
    means = intercepts.take(configurations)
    for slope, parent in zip(slopes, node.continuous_parents, strict=True):
        means += slope.take(configurations) * draws[parent]
    return means


def _draw_states(node: DiscreteNode, cells: NDArray[Any], generator: np.random.Generator) -> Ints:
    # Dividing by the last sum makes it exactly one, so that no draw falls beyond the last state
    # that is possible.
    sums = np.cumsum(node.table, axis=1)
    states = cells.astype(np.int32)
    scratch = np.empty(_ROWS_A_BLOCK, np.int64), np.empty(_ROWS_A_BLOCK, np.int32)
    key = int(generator.integers(2**63))
    # Whole numbers, since only AVX-512 turns many into floats at once.
    bars = np.ceil(sums / sums[:, -1:] * 2**53).astype(np.int64)
    _invert(bars.ravel(), len(node.states), states, key, *scratch)
    return states


@kernel
def _invert(sums: Longs, arity: int, cells: Ints, key: int, points: Longs, places: Ints) -> None:
    """Replace each configuration by a state drawn for it, with a binary search on all at once."""
    for start in range(0, len(cells), len(points)):
        block, span = cells[start : start + len(points)], arity
        for row in range(len(block)):
            points[row] = bits_at(key, start + row)
            places[row] = block[row] = block[row] * arity
        while span > 1:
            half = span >> 1
            for row in range(len(block)):
                places[row] += half * (sums[np.uint32(places[row] + half - 1)] <= points[row])
            span -= half
        for row in range(len(block)):
            block[row] = places[row] - block[row]
