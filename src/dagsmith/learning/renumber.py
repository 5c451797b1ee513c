"""Putting the nodes of a score table in another order."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dagsmith.candidates.table import NO_PARENT, Families, ScoreTable


def renumber(table: ScoreTable, names: Sequence[str]) -> ScoreTable:
    """The same sets, with each node numbered by its place in `names`."""
    if tuple(names) == table.names:
        return table
    place = {name: node for node, name in enumerate(names)}
    # NO_PARENT indexes the last entry, and so stays what it is.
    new_number = np.array([*(place[name] for name in table.names), NO_PARENT], np.int32)
    moved = {}
    for name, families in zip(table.names, table.families, strict=True):
        parents = new_number.take(families.parents)
        parents.view(np.uint32).sort(axis=1)  # Unsigned, so that the padding sorts last.
        moved[name] = Families(families.scores, parents)
    return replace(table, names=tuple(names), families=tuple(moved[name] for name in names))
