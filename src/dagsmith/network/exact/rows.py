"""The kernel that takes rows of evidence from survey to answer."""

import math

import numpy as np

from dagsmith.network.exact.buckets import (
    collect,
    distribute,
    entries_of,
    settle_constants,
    trace_back,
)
from dagsmith.network.exact.factors import JOINT, Factors
from dagsmith.network.exact.groups import Groups, form_groups
from dagsmith.network.exact.job import COST, DRAW, LIKELIEST, MARGINALS, Job
from dagsmith.network.exact.layout import Layout
from dagsmith.network.exact.moments import complete_groups, mix_groups, weigh_groups
from dagsmith.network.exact.ordering import Plan, make_plan
from dagsmith.network.exact.survey import survey
from dagsmith.runtime.compile import inlined, kernel

# A call returns after about this much work, so that Ctrl-C is heard.
_ENTRIES_A_CALL = 2e7
# Arithmetic on a group's equations, for the price of one entry of a table.
_STEPS_AN_ENTRY = 8


@kernel
def solve_rows(
    layout: Layout, factors: Factors, plan: Plan, groups: Groups | None, job: Job, row: int
) -> int:
    """Returns the first row not done. It stops at one that needs a larger arena.

    `groups` is None for a discrete network, which spares compiling what only they need.
    """
    totals, spent = factors.totals[0], 0.0
    totals["in_logs"] = False
    while row < job.cells.shape[1] and spent < _ENTRIES_A_CALL:
        survey(layout, factors, job, row)
        work = 0.0
        if groups is not None:
            work = form_groups(layout, factors, groups, job) / _STEPS_AN_ENTRY
        job.entries[row] = max(make_plan(factors, plan, job.most_entries), work)
        job.log_evidence[row] = np.nan
        if job.task != COST and job.entries[row] <= job.most_entries:
            if totals["entries"] > len(factors.arena) or totals["largest"] > len(plan.aligned):
                break
            if groups is not None:
                weigh_groups(layout, factors, groups)
            collect(layout, factors, plan, job)
            if totals["has_underflow"]:
                totals["in_logs"] = True
                continue
            job.log_evidence[row] = totals["log_evidence"]
            if job.task in (LIKELIEST, DRAW):
                trace_back(factors, plan, job)
                if groups is not None:
                    complete_groups(layout, factors, groups, job)
                for node in range(len(factors.known)):
                    job.cells[node, row] = factors.known[node]
            else:
                settle_constants(layout, factors, job)
                distribute(layout, factors, plan, job, row)
                if groups is not None:
                    mix_groups(layout, factors, groups, job, row)
                _report_rest(layout, factors, job, row)
        spent += totals["entries"] + len(factors.known)
        totals["in_logs"], row = False, row + 1
    return row


@inlined
def _report_rest(layout: Layout, factors: Factors, job: Job, row: int) -> None:
    """The marginals of wanted nodes that are observed, and the joint."""
    for node in range(len(factors.known) if job.task == MARGINALS else 0):
        known = factors.known[node]
        if job.is_wanted[node] and not math.isnan(known):
            if layout.arity[node]:
                job.marginals[row, job.places[node] + int(known)] = 1.0
            else:
                job.marginals[row, job.places[node]] = known
    for factor in range(factors.totals[0]["factors"] if job.is_joint else 0):
        if factors.about[factor]["kind"] == JOINT:
            entries = entries_of(factors, factor)
            for at in range(len(entries)):
                job.joint[at] = entries[at]
