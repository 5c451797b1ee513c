"""Finding the part of the network that a row's question involves, and its tables."""

import math

import numpy as np

from dagsmith.network.exact.factors import (
    JOINT,
    NONE,
    TABLE,
    Factors,
    include,
    new_factor,
    place_in_table,
    reserve,
)
from dagsmith.network.exact.job import STATISTICS, Job
from dagsmith.network.exact.layout import Layout
from dagsmith.runtime.compile import inlined, routine

_SMALL = 1e-100


@routine
def survey(layout: Layout, factors: Factors, job: Job, row: int) -> None:
    """Number the variables, and make a factor of each needed table that has any."""
    totals = factors.totals[0]
    totals["variables"] = totals["factors"] = totals["has_underflow"] = 0
    totals["entries"] = totals["largest"] = totals["log_evidence"] = 0.0
    _mark_needed(layout, factors, job, row)
    product = 1.0  # Of the entries that are wholly observed, as a logarithm for each is slow.
    for node in range(len(layout.arity)):
        factors.variable[node] = NONE
        if not (factors.is_needed[node] and layout.arity[node]):
            continue
        if math.isnan(factors.known[node]):
            count = factors.variable[node] = totals["variables"]
            factors.node[count], factors.arity[count] = node, layout.arity[node]
            totals["variables"] += 1
        entry = _add_table(layout, factors, job, node)
        if min(entry, product) < _SMALL:
            totals["log_evidence"] += math.log(entry) + math.log(product)
            entry = product = 1.0
        product *= entry
    totals["log_evidence"] += math.log(product)
    if job.is_joint:
        joint = new_factor(factors, JOINT, NONE, True)
        for variable in range(totals["variables"]):
            if job.is_wanted[factors.node[variable]]:
                include(factors, joint, variable)
        factors.about[joint]["base"] = reserve(factors, factors.about[joint]["size"])


@inlined
def _mark_needed(layout: Layout, factors: Factors, job: Job, row: int) -> None:
    for node in range(len(layout.arity)):
        cell = job.cells[node, row]
        factors.is_needed[node] = job.is_wanted[node] or not np.isnan(cell)
        factors.known[node] = 0.0 if layout.arity[node] == 1 else cell
    for node in range(len(layout.arity) - 1, -1, -1):
        if job.is_forced[node]:
            factors.is_needed[node] = False
        elif factors.is_needed[node]:
            for at in range(layout.starts[node], layout.starts[node + 1]):
                factors.is_needed[layout.members[at]] = True


@inlined
def _add_table(layout: Layout, factors: Factors, job: Job, node: int) -> float:
    """Returns the table's one entry if the whole family is observed, and 1 otherwise."""
    base = place_in_table(layout, factors.known, node)
    factor = new_factor(factors, TABLE, node, job.task == STATISTICS)
    about = factors.about[factor]
    about["base"] = base
    for at in range(layout.starts[node], layout.starts[node + 1]):
        variable = factors.variable[layout.members[at]]
        if variable != NONE:
            factors.scope[factor, about["width"]] = variable
            factors.strides[factor, about["width"]] = layout.strides[at]
            about["width"] += 1
    if about["width"]:
        return 1.0
    if job.task != STATISTICS:
        factors.totals[0]["factors"] -= 1
    return layout.numbers[base]
