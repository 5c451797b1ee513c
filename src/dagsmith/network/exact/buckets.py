"""Passing messages through the buckets (Dechter 1999), and back again.

On the way in, each bucket becomes the distribution of its variable given its message's scope and
the evidence below it. On the way out it becomes their joint posterior.
"""

import math

import numpy as np

from dagsmith.network.exact.factors import (
    JOINT,
    MESSAGE,
    NONE,
    TABLE,
    Factors,
    entry_of_known,
)
from dagsmith.network.exact.job import DRAW, LIKELIEST, STATISTICS, Job
from dagsmith.network.exact.layout import Layout
from dagsmith.network.exact.ordering import Plan
from dagsmith.runtime.arrays import Floats
from dagsmith.runtime.chance import uniform
from dagsmith.runtime.compile import inlined, routine, slicing

# A product below this is near to being lost, and the row is done again in logarithms.
TINY = 1e-290


@slicing
def entries_of(factors: Factors, factor: int) -> Floats:
    return factors.arena[factors.about[factor]["base"] :][: int(factors.about[factor]["size"])]


@slicing
def _bucket(factors: Factors, plan: Plan, variable: int) -> Floats:
    return factors.arena[plan.table[variable] :][
        : int(factors.about[plan.message[variable]]["size"]) * factors.arity[variable]
    ]


@routine
def _align(factors: Factors, plan: Plan, variable: int, factor: int) -> None:
    """Set `plan.aligned` to the factor's entry, from its base, for each entry of the bucket."""
    width, message = factors.about[factor]["width"], plan.message[variable]
    for place in range(width):
        plan.steps[factors.scope[factor, place]] = factors.strides[factor, place]
    plan.aligned[0], filled = 0, 1
    for place in range(-1, factors.about[message]["width"]):
        member = variable if place < 0 else factors.scope[message, place]
        done = plan.aligned[:filled]
        for state in range(1, factors.arity[member]):
            following, step = plan.aligned[state * filled :], state * plan.steps[member]
            for at in range(filled):
                following[at] = done[at] + step
        filled *= factors.arity[member]
        plan.steps[member] = 0


@routine
def collect(layout: Layout, factors: Factors, plan: Plan, job: Job) -> None:
    totals = factors.totals[0]
    for variable in plan.order[: totals["variables"]]:
        bucket, message = _bucket(factors, plan, variable), plan.message[variable]
        for at in range(len(bucket)):
            bucket[at] = 0.0 if totals["in_logs"] else 1.0
        is_asked, factor = job.is_wanted[factors.node[variable]], plan.first[variable]
        while factor != NONE:
            is_asked |= factors.about[factor]["is_asked"] != 0
            if factors.about[factor]["kind"] != JOINT:
                _align(factors, plan, variable, factor)
                _multiply(layout, factors, plan, bucket, factor)
            factor = factors.about[factor]["next"]
        factors.about[message]["is_asked"] = is_asked
        sums, arity = entries_of(factors, message), factors.arity[variable]
        for at in range(len(sums)):
            states = bucket[at * arity : (at + 1) * arity]
            sums[at] = _sum_out(states, totals["in_logs"] != 0, job.task == LIKELIEST)
        normalise(factors, sums)


@inlined
def _multiply(layout: Layout, factors: Factors, plan: Plan, bucket: Floats, factor: int) -> None:
    is_table = factors.about[factor]["kind"] == TABLE
    source = (layout.numbers if is_table else factors.arena)[factors.about[factor]["base"] :]
    if factors.totals[0]["in_logs"]:
        for at in range(len(bucket)):
            entry = source[plan.aligned[at]]
            bucket[at] += math.log(entry) if is_table else entry
        return
    lost = 0
    for at in range(len(bucket)):
        before, entry = bucket[at], source[np.uint32(plan.aligned[at])]
        bucket[at] = before * entry
        lost |= (before * entry < TINY) & (before > 0) & (entry > 0)
    factors.totals[0]["has_underflow"] |= lost


@inlined
def _sum_out(states: Floats, in_logs: bool, takes_most: bool) -> float:
    """The sum or the maximum. `states` become plain shares of it."""
    shift = -np.inf
    if in_logs:
        for entry in states:
            shift = max(shift, entry)
        for state in range(len(states)):
            states[state] = math.exp(states[state] - shift) if shift > -np.inf else 0.0
    total = 0.0
    for entry in states:
        total = max(total, entry) if takes_most else total + entry
    if total > 0:
        share = 1 / total
        for state in range(len(states)):
            states[state] *= share
    return shift + math.log(total) if in_logs else total


@routine
def normalise(factors: Factors, entries: Floats) -> None:
    """Move the largest entry into the probability of the evidence."""
    totals, most = factors.totals[0], -np.inf
    for entry in entries:
        most = max(most, entry)
    log_most = most if totals["in_logs"] else math.log(most)
    totals["log_evidence"] += log_most
    if log_most > -np.inf:
        for at in range(len(entries)):
            entries[at] = entries[at] - most if totals["in_logs"] else entries[at] / most


@routine
def distribute(layout: Layout, factors: Factors, plan: Plan, job: Job, row: int) -> None:
    """Give each factor that is asked for its posterior, and each wanted node its marginal."""
    for rank in range(factors.totals[0]["variables"] - 1, -1, -1):
        variable = plan.order[rank]
        message, node = plan.message[variable], factors.node[variable]
        if not factors.about[message]["is_asked"]:
            continue
        bucket, arity = _bucket(factors, plan, variable), factors.arity[variable]
        if factors.about[message]["width"]:
            above = entries_of(factors, message)
            for at in range(len(above)):
                for state in range(arity):
                    bucket[at * arity + state] *= above[at]
        if job.is_wanted[node]:
            marginal = job.marginals[row, job.places[node] :]
            for at in range(0, len(bucket), arity):
                for state in range(arity):
                    marginal[state] += bucket[at + state]
        factor = plan.first[variable]
        while factor != NONE:
            if factors.about[factor]["is_asked"]:
                _align(factors, plan, variable, factor)
                sums = job.statistics if factors.about[factor]["kind"] == TABLE else factors.arena
                posterior = sums[_clear(layout, factors, job, factor) :]
                for at in range(len(bucket)):
                    posterior[np.uint32(plan.aligned[at])] += bucket[at]
            factor = factors.about[factor]["next"]


@inlined
def _clear(layout: Layout, factors: Factors, job: Job, factor: int) -> int:
    """Where a factor's posterior is summed: in the arena, or for a table in the statistics."""
    about = factors.about[factor]
    if about["kind"] == TABLE:
        node = about["owner"]
        return job.places[node] + about["base"] - layout.offsets[node]
    entries = entries_of(factors, factor)
    for at in range(len(entries)):
        entries[at] = 0.0
    return about["base"]


@routine
def settle_constants(layout: Layout, factors: Factors, job: Job) -> None:
    """A factor without variables is in no bucket, and its one entry is certain."""
    for factor in range(factors.totals[0]["factors"]):
        about = factors.about[factor]
        is_open = about["kind"] != MESSAGE and (about["kind"] != TABLE or job.task == STATISTICS)
        if is_open and not about["width"]:
            sums = job.statistics if about["kind"] == TABLE else factors.arena
            sums[_clear(layout, factors, job, factor)] += 1.0


@routine
def trace_back(factors: Factors, plan: Plan, job: Job) -> None:
    """Make every variable known: in its likeliest state, or in one drawn from its bucket."""
    for rank in range(factors.totals[0]["variables"] - 1, -1, -1):
        variable = plan.order[rank]
        arity = factors.arity[variable]
        start = plan.table[variable] + arity * entry_of_known(factors, plan.message[variable])
        shares, chosen, total = factors.arena[start : start + arity], 0, 0.0
        point = uniform(job.stream)
        for state in range(arity):
            is_drawn = total <= point and shares[state] > 0
            if is_drawn if job.task == DRAW else shares[state] > shares[chosen]:
                chosen = state
            total += shares[state]
        factors.known[factors.node[variable]] = chosen
