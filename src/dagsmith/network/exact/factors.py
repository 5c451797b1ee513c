"""The factors of one row's evidence, over the discrete nodes that it leaves hidden."""

from typing import NamedTuple

import numpy as np

from dagsmith.network.exact.layout import Layout
from dagsmith.runtime.arrays import Flags, Floats, Longs
from dagsmith.runtime.compile import inlined, routine

# No table within the limits has more variables than this, as each has two states or more.
WIDEST = 32
NONE = -1

# A factor is part of a node's table, or lies in the arena: as the likelihood of a group of
# continuous nodes, as the place for a joint distribution, or as a bucket's message.
TABLE, GROUP, JOINT, MESSAGE = range(4)

FACTOR = np.dtype(
    [
        ("kind", np.int64),
        ("owner", np.int64),  # A node, a group's first node, or a bucket's variable.
        ("base", np.int64),
        ("width", np.int64),
        ("size", np.float64),
        ("next", np.int64),  # In its bucket.
        ("is_asked", np.int64),  # Whether its posterior is needed.
    ]
)
TOTALS = np.dtype(
    [
        ("variables", np.int64),
        ("factors", np.int64),
        ("entries", np.float64),  # Of the arena that are spoken for.
        ("largest", np.float64),
        ("log_evidence", np.float64),
        ("in_logs", np.int64),
        ("has_underflow", np.int64),
    ]
)


class Factors(NamedTuple):
    """Hidden discrete nodes are *variables*, numbered from 0.

    A factor's entry for some states of its `scope` is at its base plus their `strides`.
    """

    totals: np.ndarray
    known: Floats  # By node; NaN if hidden.
    is_needed: Flags
    variable: Longs  # By node.
    node: Longs  # By variable.
    arity: Longs
    about: np.ndarray
    scope: Longs
    strides: Longs
    arena: Floats


def new_factors(size: int, entries: int) -> Factors:
    variable, node, arity = np.empty((3, size), np.int64)
    most = 2 * size + 1
    scope, strides = np.empty((2, most, WIDEST), np.int64)
    return Factors(
        np.zeros(1, TOTALS), np.empty(size), np.empty(size, np.bool_), variable, node, arity,
        np.empty(most, FACTOR), scope, strides, np.empty(entries),
    )  # fmt: skip


@inlined
def new_factor(factors: Factors, kind: int, owner: int, is_asked: bool) -> int:
    factor = factors.totals[0]["factors"]
    factors.totals[0]["factors"] += 1
    about = factors.about[factor]
    about["kind"], about["owner"], about["is_asked"] = kind, owner, is_asked
    about["width"], about["size"] = 0, 1.0
    return factor


@routine
def include(factors: Factors, factor: int, variable: int) -> None:
    """Add a variable to a factor of the arena, as the one that changes slowest."""
    about = factors.about[factor]
    for place in range(about["width"]):
        if factors.scope[factor, place] == variable:
            return
    if about["width"] < WIDEST:  # Past that, the size is over every limit.
        factors.scope[factor, about["width"]] = variable
        factors.strides[factor, about["width"]] = about["size"]
        about["width"] += 1
        about["size"] *= factors.arity[variable]


@inlined
def reserve(factors: Factors, size: float) -> int:
    totals = factors.totals[0]
    start = totals["entries"]
    totals["entries"] += size
    totals["largest"] = max(totals["largest"], size)
    return int(min(start, 2.0**62))


@routine
def place_in_table(layout: Layout, known: Floats, node: int) -> int:
    """Where the node's numbers are, counting each hidden member as in its first state."""
    place = layout.offsets[node]
    for at in range(layout.starts[node], layout.continuous_starts[node]):
        state = known[layout.members[at]]
        if state > 0:
            place += int(state) * layout.strides[at]
    return place


@routine
def set_states(factors: Factors, factor: int, entry: int) -> None:
    """Make known the states of an entry of a factor in the arena; for NONE, hide them again."""
    for place in range(factors.about[factor]["width"]):
        variable = factors.scope[factor, place]
        state = entry // factors.strides[factor, place] % factors.arity[variable]
        factors.known[factors.node[variable]] = np.nan if entry == NONE else state


@routine
def entry_of_known(factors: Factors, factor: int) -> int:
    entry = 0
    for place in range(factors.about[factor]["width"]):
        state = factors.known[factors.node[factors.scope[factor, place]]]
        entry += int(state) * factors.strides[factor, place]
    return entry
