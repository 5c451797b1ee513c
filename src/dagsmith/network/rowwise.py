"""Inference on every row of a table."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from dagsmith.data.table import Column
from dagsmith.network.exact.job import MARGINALS
from dagsmith.network.exact.layout import Layout
from dagsmith.network.exact.solver import solve
from dagsmith.network.model import Model
from dagsmith.network.weighting import weigh
from dagsmith.runtime.arrays import Flags, Floats
from dagsmith.runtime.errors import InputError

_CELLS_A_BLOCK = 2**19
# With many rows to do, each gets less than a single query would.
MOST_ENTRIES_A_ROW = 2**22
SAMPLES_A_ROW = 2000


def blocks(
    model: Model, columns: Mapping[str, Column], rows: int
) -> Iterator[tuple[slice, Floats]]:
    """The cells as the solver takes them, some rows at a time. A node without a column is NaN."""
    step = max(_CELLS_A_BLOCK // len(model.nodes), 1)
    for start in range(0, rows, step):
        part = slice(start, min(start + step, rows))
        cells = np.full((len(model.nodes), part.stop - start), np.nan)
        for name, column in columns.items():
            values = column.values[part]
            is_known = values >= 0 if column.states and column.missing else True
            np.copyto(cells[model.places[name]], values, where=is_known)
        yield part, cells


def posteriors(
    model: Model, layout: Layout, cells: Floats, targets: Sequence[str]
) -> tuple[Floats, Floats, Flags]:
    """By row: the targets' marginals end to end, the log probability of the evidence, and whether
    these were estimated by sampling. Where the evidence is impossible, a marginal may be zeros."""
    wanted = [model.places[name] for name in targets]
    job = solve(layout, cells, MARGINALS, wanted, most_entries=MOST_ENTRIES_A_ROW)
    is_sampled = np.isnan(job.log_evidence)
    for row in np.flatnonzero(is_sampled).tolist():
        pairs = zip(model.order, cells[:, row].tolist(), strict=True)
        given = {name: code for name, code in pairs if code == code}
        try:
            weighted = weigh(model, targets, given, {}, SAMPLES_A_ROW, 0)
        except InputError:
            job.log_evidence[row] = -np.inf
            continue
        parts = [weighted.marginal(name, len(model.states(name)))[0] for name in targets]
        job.marginals[row] = np.hstack([np.empty(0), *parts])
        job.log_evidence[row] = weighted.log_evidence
    return job.marginals, job.log_evidence, is_sampled
