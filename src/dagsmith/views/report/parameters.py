"""Each node's table or regression, cut to a size that is worth reading."""

from typing import NamedTuple

import numpy as np

from dagsmith.network.network import Network
from dagsmith.network.nodes import DiscreteNode

_MOST_COLUMNS = 24
_FEWEST_ROWS, _MOST_ROWS, _ROWS_IN_ALL = 12, 200, 24_000


class Row(NamedTuple):
    states: list[str]
    """Of the discrete parents."""
    numbers: list[float]
    is_unseen: bool


class Parameters(NamedTuple):
    is_discrete: bool
    parents: tuple[str, ...]
    """The discrete ones."""
    columns: list[str]
    rows: list[Row]
    all_columns: int
    all_rows: int
    unseen: int


def parameters_of(network: Network, name: str) -> Parameters:
    node = network[name]
    # The nodes share one allowance, so that the page of a wide network stays small enough to send.
    most = min(max(_ROWS_IN_ALL // len(network.nodes), _FEWEST_ROWS), _MOST_ROWS)
    if isinstance(node, DiscreteNode):
        columns, count, numbers = list(node.states), len(node.table), node.table[:most]
    else:
        slopes = (f"slope on {parent}" for parent in node.continuous_parents)
        columns, count = ["intercept", "residual sd", *slopes], len(node.variances)
        numbers = np.insert(node.coefficients[:most], 1, np.sqrt(node.variances[:most]), axis=1)
    is_unseen = np.isin(np.arange(len(numbers)), node.unseen).tolist()
    rows = [
        Row(list(network.configuration(name, row).values()), cells, is_unseen[row])
        for row, cells in enumerate(numbers[:, :_MOST_COLUMNS].tolist())
    ]
    return Parameters(
        isinstance(node, DiscreteNode),
        node.discrete_parents,
        columns[:_MOST_COLUMNS],
        rows,
        len(columns),
        count,
        len(node.unseen),
    )
