"""Each solver against brute force, from no incumbent and from one that is nearly optimal."""

import functools

import numpy as np
import pytest

from dagsmith import Ilp
from dagsmith.candidates.table import Families
from dagsmith.search.exact import subsets
from dagsmith.search.exact.astar import solve_by_astar
from dagsmith.search.exact.cpbayes.algorithm import _solve as solve_by_cpbayes
from dagsmith.search.exact.dp import solve_by_subsets
from dagsmith.search.exact.lp import cutting
from dagsmith.search.exact.lp.tree import branch_and_cut, solve_root
from dagsmith.search.exact.quickest import _solve_by_bounds
from dagsmith.search.problem import Incumbent
from tests import twins
from tests.search.exact.instances import bounds_of, least_cost, table, whole_part


def solve_by_tree(part, run):
    root = yield from solve_root(part, run)
    if not part.is_solved:
        yield from branch_and_cut(part, root, run)


def counting_incumbent():
    best = Incumbent()
    best.details["variables"] = 0
    return best


SOLVERS = {
    "dp": solve_by_subsets,
    "astar": solve_by_astar,
    "cpbayes": solve_by_cpbayes,
    "tree": solve_by_tree,
    "bounds": _solve_by_bounds,
    "ilp": functools.partial(Ilp().solve, counting_incumbent(), np.inf),
    "ilp-unpriced": functools.partial(Ilp(pricing=False).solve, counting_incumbent(), np.inf),
}


@functools.cache
def instance(seed):
    families = table(seed, 3 + seed % 7)
    return families, least_cost(families)


@pytest.mark.parametrize("name", SOLVERS)
def test_the_optimum_is_found_and_no_bound_passes_it(name):
    for seed in range(60):
        families, optimum = instance(seed)
        part = whole_part(families)
        bounds = bounds_of(SOLVERS[name], part)
        assert part.is_solved, seed
        assert part.cost == pytest.approx(optimum, abs=2e-7), seed
        assert max(bounds, default=0) <= optimum + 1e-9, seed


@pytest.mark.parametrize("name", SOLVERS)
def test_a_network_that_is_better_by_a_millionth_is_not_pruned(name):
    for seed in range(40):
        families, optimum = instance(seed)
        part = whole_part(families)
        part.cost = optimum + 1e-6
        bounds_of(SOLVERS[name], part)
        assert part.cost == pytest.approx(optimum, abs=2e-7), seed


@pytest.mark.parametrize("name", SOLVERS)
def test_all_agree_beyond_brute_force(name):
    for seed in range(4):
        reference, part = whole_part(table(seed, 15)), whole_part(table(seed, 15))
        bounds_of(solve_by_subsets, reference)
        bounds_of(SOLVERS[name], part)
        assert part.cost == pytest.approx(reference.cost, abs=2e-7)


@pytest.mark.parametrize("name", ["cpbayes", "tree", "ilp"])
def test_a_ring_of_150_nodes_is_solved(name):
    # Each wants the one before it, and the cheapest to disappoint lies in the third word.
    losses = 2 + np.arange(150) % 5.0
    losses[140] = 1.5
    ring = [Families.of([(0, [(v - 1) % 150]), (-loss, [])]) for v, loss in enumerate(losses)]
    bounds_of(SOLVERS[name], part := whole_part(ring))
    assert (part.is_solved, part.cost) == (True, 1.5)


def test_branching_alone_is_complete(monkeypatch):
    monkeypatch.setattr(cutting, "MOST_ROWS", 0)
    for seed in (0, 1, 2, 7, 8, 9):
        families, optimum = instance(seed)
        bounds_of(solve_by_tree, part := whole_part(families))
        assert part.cost == pytest.approx(optimum, abs=2e-7)


@pytest.mark.parametrize("low_bits", [4, 5, 12])
def test_every_subset_of_a_group_gets_its_least_cost(low_bits, monkeypatch):
    monkeypatch.setattr(subsets, "_MOST_LOW_BITS", low_bits)
    families, group = table(3, 10), np.array([0, 2, 3, 5, 6, 8, 9])
    sets = twins.listed(families)

    @functools.cache
    def least(left):
        available = set(range(10)) - left
        firsts = (
            max(sets[v].values()) - twins.best_among(sets[v], available) + least(left - {v})
            for v in left
        )
        return min(firsts, default=0.0)

    def collect():
        found = yield from subsets.least_costs(whole_part(families).choices, group)
        yield found

    wanted = [least(frozenset(group[bits >> np.arange(7) & 1 > 0].tolist())) for bits in range(128)]
    assert list(collect())[-1] == pytest.approx(wanted)
