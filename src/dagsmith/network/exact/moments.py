"""What groups of continuous nodes tell the discrete ones, and their own posteriors."""

import math

import numpy as np

from dagsmith.network.exact.buckets import TINY, entries_of, normalise
from dagsmith.network.exact.factors import GROUP, NONE, Factors, place_in_table, set_states
from dagsmith.network.exact.groups import (
    Groups,
    covariance,
    equation,
    invert,
    solve_means,
    triangulate,
)
from dagsmith.network.exact.job import DRAW, STATISTICS, Job
from dagsmith.network.exact.layout import Layout
from dagsmith.runtime.chance import normal
from dagsmith.runtime.compile import inlined, routine


@routine
def weigh_groups(layout: Layout, factors: Factors, groups: Groups) -> None:
    """Fill each group's factor with the density of its evidence."""
    totals = factors.totals[0]
    for factor in range(totals["factors"]):
        if factors.about[factor]["kind"] != GROUP:
            continue
        entries, most = entries_of(factors, factor), -np.inf
        for entry in range(len(entries)):
            set_states(factors, factor, entry)
            entries[entry] = triangulate(layout, factors, groups, factors.about[factor]["owner"])
            most = max(most, entries[entry])
        set_states(factors, factor, NONE)
        if not totals["in_logs"]:
            totals["log_evidence"] += most
            for entry in range(len(entries)):
                entries[entry] = math.exp(entries[entry] - most)
                totals["has_underflow"] |= not entries[entry] >= TINY
        normalise(factors, entries)


@routine
def mix_groups(layout: Layout, factors: Factors, groups: Groups, job: Job, row: int) -> None:
    """Average each group's moments over the posterior that its factor now holds."""
    for factor in range(factors.totals[0]["factors"]):
        about = factors.about[factor]
        if about["kind"] != GROUP or not about["is_asked"]:
            continue
        weights, leader, total = entries_of(factors, factor), about["owner"], 0.0
        for entry in range(len(weights)):
            if weights[entry] > 0:
                set_states(factors, factor, entry)
                triangulate(layout, factors, groups, leader)
                solve_means(factors, groups, leader)
                invert(factors, groups, leader)
                total += weights[entry]
                if job.task == STATISTICS:
                    _add_statistics(layout, factors, groups, job, leader, weights[entry])
                else:
                    _blend(factors, groups, job, leader, row, weights[entry] / total)
        set_states(factors, factor, NONE)


@inlined
def _mean(factors: Factors, groups: Groups, node: int) -> float:
    known = factors.known[node]
    return groups.means[groups.unknown[node]] if math.isnan(known) else known


@inlined
def _add_statistics(
    layout: Layout, factors: Factors, groups: Groups, job: Job, leader: int, weight: float
) -> None:
    node = leader
    while node != NONE:
        members = layout.members[layout.continuous_starts[node] : layout.starts[node + 1]]
        side = len(members) + 1
        within = place_in_table(layout, factors.known, node) - layout.offsets[node]
        sums = job.statistics[job.places[node] + within * side :]
        sums[0] += weight
        for place in range(1, side):
            one = members[place - 1]
            centred = _mean(factors, groups, one) - job.centres[one]
            sums[place] += weight * centred
            sums[place * side] += weight * centred
            for column in range(1, side):
                other = members[column - 1]
                product = centred * (_mean(factors, groups, other) - job.centres[other])
                product += covariance(factors, groups, leader, one, other)
                sums[place * side + column] += weight * product
        node = groups.following[node]


@inlined
def _next_wanted(factors: Factors, groups: Groups, job: Job, node: int) -> int:
    while node != NONE and not (job.is_wanted[node] and math.isnan(factors.known[node])):
        node = groups.following[node]
    return node


@inlined
def _blend(factors: Factors, groups: Groups, job: Job, leader: int, row: int, share: float) -> None:
    """Mix a Gaussian, with this share, into the moments so far."""
    moments, first = job.marginals[row], _next_wanted(factors, groups, job, leader)
    one, at = first, 0
    while one != NONE:
        mean = job.places[one]
        shift = _mean(factors, groups, one) - moments[mean]
        other = one
        while other != NONE and (job.is_joint or other == one):
            spread = covariance(factors, groups, leader, one, other) + (1 - share) * shift * (
                _mean(factors, groups, other) - moments[job.places[other]]
            )
            if other == one:
                moments[mean + 1] += share * (spread - moments[mean + 1])
            if job.is_joint:
                job.covariance[at] += share * (spread - job.covariance[at])
                at += 1
            other = _next_wanted(factors, groups, job, groups.following[other])
        moments[mean] += share * shift
        one = _next_wanted(factors, groups, job, groups.following[one])


@routine
def complete_groups(layout: Layout, factors: Factors, groups: Groups, job: Job) -> None:
    """With every variable known, make each hidden continuous node its mean or a draw."""
    for factor in range(factors.totals[0]["factors"]):
        leader = factors.about[factor]["owner"]
        if factors.about[factor]["kind"] != GROUP or not groups.unknowns[leader]:
            continue
        triangulate(layout, factors, groups, leader)
        count = groups.unknowns[leader]
        for number in range(count if job.task == DRAW else 0):
            equation(factors, groups, leader, number)[count] += normal(job.stream)
        solve_means(factors, groups, leader)
        node = leader
        while node != NONE:
            factors.known[node] = _mean(factors, groups, node)
            node = groups.following[node]
