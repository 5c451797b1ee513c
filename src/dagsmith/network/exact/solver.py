"""Running the kernel over rows of evidence, with as much memory as their plans turn out to need."""

from collections.abc import Collection, Sequence

import numpy as np

from dagsmith.network.exact.factors import new_factors
from dagsmith.network.exact.groups import new_groups
from dagsmith.network.exact.job import MARGINALS, STATISTICS, Job
from dagsmith.network.exact.layout import Layout
from dagsmith.network.exact.ordering import new_plan
from dagsmith.network.exact.rows import solve_rows
from dagsmith.runtime.arrays import Floats

# A gigabyte, and a few seconds.
MOST_ENTRIES = 2**27
_FIRST_ENTRIES = 2**20
_NOTHING = np.empty(0)


def solve(
    layout: Layout,
    cells: Floats,
    task: int = MARGINALS,
    wanted: Sequence[int] = (),
    *,
    forced: Collection[int] = (),
    is_joint: bool = False,
    most_entries: float = MOST_ENTRIES,
    centres: Floats = _NOTHING,
    seed: int = 0,
) -> Job:
    """The finished job. Marginals are laid out in the order of `wanted`."""
    size, rows = cells.shape
    is_wanted, is_forced = np.zeros((2, size), np.bool_)
    is_wanted[list(wanted)] = is_forced[list(forced)] = True
    places, width, statistics = np.zeros(size, np.int64), 0, _NOTHING
    if task == STATISTICS:
        sides = np.where(layout.arity, 1, layout.starts[1:] - layout.continuous_starts + 1)
        lengths = np.diff(layout.offsets) * sides
        places, statistics = np.cumsum(lengths) - lengths, np.zeros(lengths.sum())
    elif task == MARGINALS:
        for node in wanted:
            places[node], width = width, width + (layout.arity[node] or 2)
    joint = covariance = _NOTHING
    if is_joint:
        hidden = layout.arity[is_wanted & np.isnan(cells[:, 0])]
        joint = np.zeros(int(hidden[hidden > 0].prod()))
        covariance = np.zeros(np.arange(np.count_nonzero(hidden == 0) + 1).sum())
    job = Job(
        task, float(most_entries), cells, is_wanted, is_forced, is_joint, np.empty(rows),
        np.empty(rows), places, np.zeros((rows, width)), joint, covariance, statistics, centres,
        np.array([seed], np.int64),
    )  # fmt: skip
    _finish(layout, job)
    return job


def _finish(layout: Layout, job: Job) -> None:
    size, rows = job.cells.shape
    factors, plan = new_factors(size, _FIRST_ENTRIES), new_plan(size, _FIRST_ENTRIES)
    groups = None if layout.arity.all() else new_groups(size)
    row = 0
    while (row := solve_rows(layout, factors, plan, groups, job, row)) < rows:
        entries, largest = factors.totals[0][["entries", "largest"]].item()
        if len(factors.arena) < entries <= job.most_entries:
            factors = factors._replace(arena=np.empty(int(entries)))
        if len(plan.aligned) < largest <= job.most_entries:
            plan = plan._replace(aligned=np.empty(int(largest), np.int32))
