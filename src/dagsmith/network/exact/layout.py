"""A network as flat arrays, with its nodes numbered in topological order."""

from itertools import accumulate
from typing import NamedTuple

import numpy as np

from dagsmith.network.model import Model
from dagsmith.network.nodes import DiscreteNode
from dagsmith.runtime.arrays import Floats, Longs


class Layout(NamedTuple):
    """`members[starts[node]:starts[node + 1]]` are the discrete parents, the continuous ones and
    the node itself. A state of a discrete member moves its stride through `numbers`.

    A continuous node has arity 0, and for each configuration these numbers: the intercept, the
    slopes and the standard deviation. Its continuous members start at `continuous_starts[node]`.
    """

    arity: Longs
    starts: Longs
    continuous_starts: Longs
    members: Longs
    strides: Longs
    offsets: Longs
    numbers: Floats


def lay_out(model: Model) -> Layout:
    nodes = [model[name] for name in model.order]
    arity = [len(model.states(name)) for name in model.order]
    members: list[int] = []
    strides: list[int] = []
    starts, continuous_starts, blocks = [0], [], []
    for node in nodes:
        family = [model.places[name] for name in (*node.parents, node.name)]
        discrete = [arity[member] for member in family if arity[member]]
        if isinstance(node, DiscreteNode):
            block, unit = node.table, 1
        else:
            block = np.column_stack([node.coefficients, np.sqrt(node.variances)])
            unit = block.shape[1]
        steps = list(accumulate(reversed(discrete), int.__mul__, initial=unit))[-2::-1]
        continuous_starts.append(len(members) + len(discrete))
        members += family
        strides += steps + [0] * (len(family) - len(discrete))
        starts.append(len(members))
        blocks.append(block.ravel())
    offsets = [0, *accumulate(map(len, blocks))]
    lists = (arity, starts, continuous_starts, members, strides, offsets)
    return Layout._make([*(np.array(each, np.int64) for each in lists), np.concatenate(blocks)])
