"""Seeded tables on which proofs have something to do, and a way to run a solver alone."""

import numpy as np

import dagsmith
from dagsmith.candidates.table import Families
from dagsmith.runtime.run import Run
from dagsmith.search.exact.choices import choices_of
from dagsmith.search.exact.part import Part
from tests import twins


def table(seed, size=8):
    """In turn: whole numbers that tie, equivalent scores, near ties, and no empty sets."""
    if seed % 4 == 1:
        data = twins.discrete_sample(seed, [2] * size, 150)
        return dagsmith.candidate_sets(data, score="aic", max_parents=3).families
    families = twins.random_table(seed, size, 25, 4, empty_sets=seed % 4 != 3).families
    if seed % 4 == 2:
        noise = np.random.default_rng(seed).random
        return tuple(Families(s.round() + 1e-5 * noise(len(s)), p) for s, p in families)
    return families


def whole_part(families):
    costs = [each.scores.max() - each.scores for each in families]
    return Part(choices_of(families, np.arange(len(families)), costs))


def least_cost(families):
    return sum(each.scores.max() for each in families) - twins.optimum(twins.listed(families))


def bounds_of(solver, part):
    """Run the solver, with no local search to hand it the optimum, and list its bounds."""
    return [part.bound for _ in solver(part, Run(threads=1)) if not part.is_solved]
