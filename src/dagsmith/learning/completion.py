"""Filling a table's holes with draws from a network."""

import math
from dataclasses import replace

import numpy as np

from dagsmith.data.table import Table
from dagsmith.graph.graph import Graph
from dagsmith.network.em import draw_missing
from dagsmith.network.estimates import Estimator
from dagsmith.network.exact.layout import lay_out
from dagsmith.network.families import families_of
from dagsmith.network.model import Model
from dagsmith.network.rowwise import blocks

_MOST_ENTRIES = 2**18
_FORGOTTEN, _LEAST_STEPS = 0.005, 4


class Completion:
    """The chain of stochastic EM (Celeux and Diebolt 1985). `filled` is its present table.

    It starts with each hole drawn from its own column, which adds no dependence.
    """

    def __init__(self, table: Table, seed: int) -> None:
        self._generator = np.random.default_rng(seed)
        self._table = self.filled = table.in_canonical_order()
        self._rows = np.flatnonzero(self._table.is_incomplete)
        self._partial = {each.name: each for each in self._table.take(self._rows).variables}
        self.step(Graph())

    @property
    def settling_steps(self) -> int:
        """To forget the first draws. A step keeps about the share of a pair that is missing."""
        kept = min(2 * max(each.missing for each in self._table.variables) / self._table.rows, 0.8)
        return max(math.ceil(math.log(_FORGOTTEN) / math.log(kept)), _LEAST_STEPS)

    def step(self, dag: Graph) -> None:
        """Fit the graph to the table as it is, and draw each hole given the rest of its row."""
        families = families_of(self.filled, self._affordable(dag))
        model = Model(each.node for each in Estimator().estimate(families))
        values = {each.name: each.values.copy() for each in self._table.variables if each.missing}
        layout = lay_out(model)
        for part, cells in blocks(model, self._partial, len(self._rows)):
            drawn = draw_missing(layout, cells, int(self._generator.integers(2**62)))
            for name, column in values.items():
                column[self._rows[part]] = drawn[model.places[name]]
        columns = (
            replace(each, values=values[each.name], missing=0) if each.name in values else each
            for each in self._table.columns
        )
        self.filled = replace(self._table, columns=tuple(columns))

    def _affordable(self, dag: Graph) -> Graph:
        """Without the parents that would make a table far larger than any data could fill, and
        those that no conditional Gaussian network has."""

        def arity(name: str) -> int:
            return len(self._table[name].states) or 1

        arcs = []
        for child in dag.nodes:
            parents = sorted(dag.parents(child), key=arity)
            if self._table[child].states:
                parents = [parent for parent in parents if self._table[parent].states]
            while parents and math.prod(map(arity, [child, *parents])) > _MOST_ENTRIES:
                parents.pop()
            arcs += [(parent, child) for parent in parents]
        return Graph(dag.nodes, arcs)


def filled_by(dag: Graph, table: Table) -> Table:
    table.check_graph(dag)
    completion = Completion(table, seed=0)
    for _ in range(completion.settling_steps):
        completion.step(dag)
    note = (
        f"{table.missing:,} missing cells were drawn from this graph, so the score is an estimate"
    )
    return replace(completion.filled, notes=(*table.notes, note))
