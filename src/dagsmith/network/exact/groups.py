"""Continuous nodes, in groups that hidden ones tie together.

Given its discrete parents, a group is a least-squares problem with one equation for each node.
Givens rotations make that triangular, which loses half as many digits as a precision matrix
would, and skips the zeros of a sparse network.
"""

import math
from typing import NamedTuple

import numpy as np

from dagsmith.network.exact.factors import (
    GROUP,
    NONE,
    Factors,
    include,
    new_factor,
    place_in_table,
    reserve,
)
from dagsmith.network.exact.job import STATISTICS, Job
from dagsmith.network.exact.layout import Layout
from dagsmith.runtime.arrays import Floats, Longs
from dagsmith.runtime.compile import inlined, routine, slicing

_LOG_ROOT_TWO_PI = math.log(2 * math.pi) / 2


class Groups(NamedTuple):
    """A group's hidden nodes are numbered last first, so that their own equations are triangular.

    The arena has, from `start`, a row for each and a spare one, with the constant at the end.
    """

    leader: Longs
    following: Longs  # The next node of the group, from its last to its first.
    unknown: Longs  # By node: its number among the group's hidden nodes.
    unknowns: Longs  # By leader: how many there are.
    start: Longs
    means: Floats  # By unknown.


def new_groups(size: int) -> Groups:
    leader, following, unknown, unknowns = np.empty((4, size), np.int64)
    return Groups(leader, following, unknown, unknowns, np.zeros(1, np.int64), np.empty(size))


@routine
def form_groups(layout: Layout, factors: Factors, groups: Groups, job: Job) -> float:
    """Give each group a factor over its hidden discrete parents. Returns a measure of the work."""
    size, last_wanted = len(layout.arity), NONE
    for node in range(size):
        groups.leader[node], groups.following[node] = node, NONE
        if factors.is_needed[node] and not layout.arity[node]:
            for at in range(layout.continuous_starts[node], layout.starts[node + 1] - 1):
                if math.isnan(factors.known[layout.members[at]]):
                    groups.leader[_leader(groups, layout.members[at])] = node
            if job.is_joint and job.is_wanted[node] and math.isnan(factors.known[node]):
                if last_wanted != NONE:
                    groups.leader[_leader(groups, last_wanted)] = node
                last_wanted = node
    for node in range(size):
        leader = _leader(groups, node)
        if leader != node:
            groups.following[node], groups.following[leader] = groups.following[leader], node
    widest, work = 0, 0.0
    for node in range(size):
        if factors.is_needed[node] and not layout.arity[node] and groups.leader[node] == node:
            factor = _add_group(layout, factors, groups, job, node)
            widest = max(widest, groups.unknowns[node])
            work += factors.about[factor]["size"] * (groups.unknowns[node] + 1) ** 2
    groups.start[0] = reserve(factors, (widest + 1.0) ** 2)
    return work


@routine
def _leader(groups: Groups, node: int) -> int:
    while groups.leader[node] != node:
        groups.leader[node] = groups.leader[groups.leader[node]]
        node = groups.leader[node]
    return node


@inlined
def _add_group(layout: Layout, factors: Factors, groups: Groups, job: Job, leader: int) -> int:
    factor = new_factor(factors, GROUP, leader, job.task == STATISTICS)
    node, count = leader, 0
    while node != NONE:
        if math.isnan(factors.known[node]):
            groups.unknown[node], count = count, count + 1
            factors.about[factor]["is_asked"] |= job.is_wanted[node]
        for at in range(layout.starts[node], layout.continuous_starts[node]):
            variable = factors.variable[layout.members[at]]
            if variable != NONE:
                include(factors, factor, variable)
        node = groups.following[node]
    groups.unknowns[leader] = count
    factors.about[factor]["base"] = reserve(factors, factors.about[factor]["size"])
    return factor


@slicing
def equation(factors: Factors, groups: Groups, leader: int, number: int) -> Floats:
    return factors.arena[groups.start[0] + number * (groups.unknowns[leader] + 1) :][
        : groups.unknowns[leader] + 1
    ]


@routine
def triangulate(layout: Layout, factors: Factors, groups: Groups, leader: int) -> float:
    """The log density of the group's observed nodes, now that its discrete parents are known."""
    count, log_density = groups.unknowns[leader], 0.0
    for is_observed in (False, True):
        node = leader
        while node != NONE:
            if is_observed != math.isnan(factors.known[node]):
                row = equation(
                    factors, groups, leader, count if is_observed else groups.unknown[node]
                )
                log_density -= math.log(_write_equation(layout, factors, groups, node, row))
                if is_observed:
                    _rotate_in(factors, groups, leader, row)
                    log_density -= row[count] ** 2 / 2 + _LOG_ROOT_TWO_PI
            node = groups.following[node]
    for number in range(count):
        log_density -= math.log(equation(factors, groups, leader, number)[number])
    return log_density


@inlined
def _write_equation(
    layout: Layout, factors: Factors, groups: Groups, node: int, row: Floats
) -> float:
    """Make `row` the node's residual in standard deviations, and return one of those."""
    numbers = layout.numbers[place_in_table(layout, factors.known, node) :]
    first, width = layout.continuous_starts[node], layout.starts[node + 1]
    deviation = numbers[width - first]
    for at in range(len(row)):
        row[at] = 0.0
    constant = numbers[0]
    for at in range(first, width):
        member = layout.members[at]
        weight = 1.0 if member == node else -numbers[at - first + 1]
        if math.isnan(factors.known[member]):
            row[groups.unknown[member]] = weight / deviation
        else:
            constant -= weight * factors.known[member]
    row[len(row) - 1] = constant / deviation
    return deviation


@inlined
def _rotate_in(factors: Factors, groups: Groups, leader: int, row: Floats) -> None:
    for number in range(len(row) - 1):
        if row[number] != 0:
            pivot, rest = equation(factors, groups, leader, number)[number:], row[number:]
            length = math.hypot(pivot[0], rest[0])
            cosine, sine = pivot[0] / length, rest[0] / length
            for at in range(len(rest)):
                upper, lower = pivot[at], rest[at]
                pivot[at], rest[at] = cosine * upper + sine * lower, cosine * lower - sine * upper


@routine
def solve_means(factors: Factors, groups: Groups, leader: int) -> None:
    count = groups.unknowns[leader]
    for number in range(count - 1, -1, -1):
        row = equation(factors, groups, leader, number)
        rest = row[count]
        for later in range(number + 1, count):
            rest -= row[later] * groups.means[later]
        groups.means[number] = rest / row[number]


@routine
def invert(factors: Factors, groups: Groups, leader: int) -> None:
    """Replace the triangle by its inverse, whose rows' dot products are the covariances."""
    count = groups.unknowns[leader]
    spare = equation(factors, groups, leader, count)
    for number in range(count - 1, -1, -1):
        row = equation(factors, groups, leader, number)
        for at in range(number, count):
            spare[at] = 1.0 if at == number else 0.0
        for later in range(number + 1, count):
            if row[later] != 0:
                below, sums = equation(factors, groups, leader, later)[later:count], spare[later:]
                for at in range(len(below)):
                    sums[at] -= row[later] * below[at]
        pivot = row[number]
        for at in range(number, count):
            row[at] = spare[at] / pivot


@routine
def covariance(factors: Factors, groups: Groups, leader: int, one: int, other: int) -> float:
    """Of two nodes of an inverted group or of their observed parents."""
    if not (math.isnan(factors.known[one]) and math.isnan(factors.known[other])):
        return 0.0
    first, second, total = groups.unknown[one], groups.unknown[other], 0.0
    ours, theirs = (
        equation(factors, groups, leader, first),
        equation(factors, groups, leader, second),
    )
    for at in range(max(first, second), groups.unknowns[leader]):
        total += ours[at] * theirs[at]
    return total
