"""A fitted network, and the questions that it answers.

The machinery is imported lazily, so that reading or fitting a network never loads Numba.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Unpack

import numpy as np

from dagsmith.data.conform import Conformed
from dagsmith.data.limits import check_shape
from dagsmith.data.read import RowReading, read_rows
from dagsmith.data.table import Column, Table
from dagsmith.graph.pairs import Name, as_name
from dagsmith.network.answer import Answer, Explanation
from dagsmith.network.evidence import Evidence, Findings
from dagsmith.network.exact.layout import Layout, lay_out
from dagsmith.network.model import Model
from dagsmith.runtime.arrays import Floats
from dagsmith.runtime.errors import InputError, check_count, unknown_name
lazy from dagsmith.network.generating import generate
lazy from dagsmith.network.predicting import Prediction, infer_rows, predict
lazy from dagsmith.network.querying import METHODS, Question
lazy from dagsmith.network.sampling import draw_rows


class Network(Model):
    """A Bayesian network. `network[name]` is a node, with its parameters."""

    def query(
        self,
        targets: Name | Iterable[Name] | None = None,
        given: Findings = None,
        do: Findings = None,
        *,
        joint: bool = False,
        method: str = "auto",
        samples: int = 200_000,
        seed: int = 0,
    ) -> Answer:
        """The posterior of each target, and the probability of the evidence.

        Args:
            targets: A node or several. By default, every node.
            given: What is observed: a state's label or a number, by node.
            do: What is set by an intervention, which cuts a node off from its parents.
            joint: Whether to give the targets' joint distribution too.
            method: "exact", "sampling", or "auto" to sample only if exact inference is too large.
            samples, seed: For sampling.
        """
        if method not in METHODS:
            raise unknown_name("method", method, METHODS)
        check_count("the number of samples", samples, least=1)
        check_count("the seed", seed)
        if targets is None:
            targets = self.graph.nodes
        listed = (
            targets if isinstance(targets, Iterable) and not isinstance(targets, str) else [targets]
        )
        names = list(dict.fromkeys(self.graph.checked(as_name(name)) for name in listed))
        check_shape(samples, len(names))
        question = Question(self.layout, Evidence.read(self, given, do), names, bool(joint))
        return question.answer(method, samples, seed)

    def explain(self, given: Findings = None, do: Findings = None) -> Explanation:
        """The most probable explanation: the likeliest state of all that is not observed."""
        return Question(self.layout, Evidence.read(self, given, do), ()).explanation()

    def predict(self, data: Any, target: Name, **reading: Any) -> Prediction:
        """The target's posterior in each row of a table, given all the row's other cells."""
        name = self.graph.checked(as_name(target))
        return predict(self, self.layout, self.conform(data, **reading), name)

    def log_likelihood(self, data: Any, **reading: Any) -> Floats:
        """The natural log of each row's probability or density, with missing cells summed out."""
        table = self.conform(data, **reading)
        if table.strays:
            raise InputError("\n".join(table.strays))
        known = {name: each.values for name, each in table.columns.items() if not each.missing}
        if len(known) < len(self.nodes):
            return infer_rows(self, self.layout, table, ())[1]
        # With nothing to sum out, a row's weight is its likelihood.
        return draw_rows(self, table.rows, np.random.default_rng(0), known, {})[1]

    def sample(
        self, rows: int, given: Findings = None, do: Findings = None, seed: int = 0
    ) -> Table:
        """Independent rows from the network, or from its posterior if anything is `given`."""
        check_count("the number of rows", rows, least=1)
        check_count("the seed", seed)
        check_shape(rows, len(self.nodes))
        draws = generate(self, Evidence.read(self, given, do), rows, seed)
        columns = (
            Column(
                each.name, "discrete" if each.states else "continuous", draws[each.name],
                each.states, bins=each.bins,
            )
            for each in map(self.variables.__getitem__, self.graph.nodes)
        )  # fmt: skip
        return Table(tuple(columns), rows)

    def conform(self, data: Any, **reading: Unpack[RowReading]) -> Conformed:
        """The columns of a table that are nodes, read as their nodes' states, bins or numbers."""
        if isinstance(data, Conformed):
            return data
        return read_rows(data, self.variables.values(), **reading)

    @cached_property
    def layout(self) -> Layout:
        return lay_out(self)

    def _repr_svg_(self) -> str:
        return self.graph.to_svg()
