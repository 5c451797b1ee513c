"""Predicting one node in every row, and the likelihood of each row."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import polars as pl

from dagsmith.data.conform import Conformed
from dagsmith.data.wording import counted, listed, quoted
from dagsmith.network.exact.layout import Layout
from dagsmith.network.model import Model
from dagsmith.network.rowwise import SAMPLES_A_ROW, blocks, posteriors
from dagsmith.runtime.arrays import Flags, Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class Prediction:
    """A row whose evidence leaves the target no possible value has None or NaN throughout."""

    target: str
    states: tuple[str, ...]
    values: NDArray[Any] = field(repr=False)
    """By row: the likeliest state, or the mean of a target that is numeric."""
    probabilities: Floats | None = field(repr=False)
    """By row and state, if the target has states."""
    sd: Floats | None = field(repr=False)
    """By row, if the target is continuous."""
    notes: tuple[str, ...] = ()

    def to_polars(self) -> Any:
        is_labels = self.values.dtype == object
        values = pl.Series(self.values.tolist(), dtype=pl.String) if is_labels else self.values
        columns: dict[str, Any] = {self.target: values}
        if self.probabilities is None:
            columns[f"sd({self.target})"] = self.sd
        else:
            for state, column in zip(self.states, self.probabilities.T, strict=True):
                columns[f"P({self.target}={state})"] = column
        return pl.DataFrame(columns, nan_to_null=True)


def predict(model: Model, layout: Layout, table: Conformed, target: str) -> Prediction:
    variable = model.variables[target]
    marginals, log_evidence, notes = infer_rows(model, layout, table, [target])
    notes = [f"{stray}; those cells were taken as missing" for stray in table.strays] + notes
    if (is_impossible := log_evidence == -np.inf).any():
        notes.append(
            f"the evidence is impossible in {spell_rows(is_impossible)}; a prediction there "
            f"rests on the part of it that bears on {target!r}, if that is possible"
        )
    is_void = marginals.sum(axis=1) == 0 if variable.states else marginals[:, 1] == 0
    marginals[is_void] = np.nan
    if variable.bins:
        values = marginals @ np.array(variable.bins.centres)
    elif variable.states:
        labels = np.array([*variable.states, None], object)
        values = labels[np.where(is_void, -1, marginals.argmax(axis=1))]
    else:
        values = marginals[:, 0].copy()
    return Prediction(
        target=target,
        states=variable.states,
        values=values,
        probabilities=marginals if variable.states else None,
        sd=None if variable.states else np.sqrt(marginals[:, 1]),
        notes=tuple(notes),
    )


def infer_rows(
    model: Model, layout: Layout, table: Conformed, targets: Sequence[str]
) -> tuple[Floats, Floats, list[str]]:
    """The marginals of the targets given the other columns, the log evidence, and notes."""
    evidence = {name: column for name, column in table.columns.items() if name not in targets}
    width = sum(len(model.states(name)) or 2 for name in targets)
    marginals, log_evidence = np.empty((table.rows, width)), np.empty(table.rows)
    is_sampled = np.empty(table.rows, np.bool_)
    for part, cells in blocks(model, evidence, table.rows):
        marginals[part], log_evidence[part], is_sampled[part] = posteriors(
            model, layout, cells, targets
        )
    absent = [name for name in model.graph.nodes if name not in evidence and name not in targets]
    return marginals, log_evidence, list(_notes(absent, is_sampled))


def spell_rows(flags: Flags) -> str:
    rows = np.flatnonzero(flags) + 1
    return f"row{'s' * (len(rows) > 1)} {listed(map(str, rows.tolist()))}"


def _notes(absent: Sequence[str], is_sampled: Flags) -> Iterator[str]:
    if absent:
        yield f"the table has no column for {quoted(absent)}, which counts as unobserved"
    if count := int(is_sampled.sum()):
        yield (
            f"{counted(count, 'row')} left too much unobserved for exact inference, and each was "
            f"estimated from {SAMPLES_A_ROW:,} samples"
        )
