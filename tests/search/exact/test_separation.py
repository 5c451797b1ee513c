import numpy as np
import pytest

from dagsmith.runtime.packing import unpack
from dagsmith.search.exact.lp.exhaustive import find_all_cuts
from dagsmith.search.exact.lp.separation import LEAST_VIOLATION, find_cuts
from dagsmith.search.exact.lp.support import sink_order, support_of
from tests import twins
from tests.search.exact.instances import table, whole_part

SIZE = 7


def fractional(seed):
    """A mixture of networks that fit random orders, with one node's share spoilt or not."""
    generator, choices = np.random.default_rng(seed), whole_part(table(4 * seed, SIZE)).choices
    weights = np.zeros(len(choices.cost))
    for share in generator.dirichlet(np.ones(3)):
        part = whole_part(table(4 * seed, SIZE))
        part.try_order(generator.permutation(SIZE))
        spoilt = generator.random(SIZE) < 0.6
        weights[np.where(spoilt, choices.first[:-1], part.columns)] += share
    columns = np.flatnonzero(weights)

    def violation(cluster, least):
        inside = choices.members(columns)[:, list(cluster)].sum(axis=1)
        light = np.isin(choices.owner[columns], cluster) & (inside < least)
        return least - weights[columns][light].sum()

    return support_of(choices, columns, weights[columns]), violation


@pytest.mark.parametrize("seed", range(40))
def test_the_exact_search_finds_a_cut_exactly_when_there_is_one(seed):
    support, violation = fractional(seed)
    cuts, _ = find_all_cuts(support, 10**6)
    found = [np.flatnonzero(cluster) for cluster in unpack(cuts.cluster, SIZE)]
    violated = [c for c in twins.subsets(range(SIZE))[1:] if violation(c, 1) > LEAST_VIOLATION]
    assert {cluster[0] for cluster in found} == {cluster[0] for cluster in violated}
    assert all(tuple(cluster) in violated for cluster in found)


def test_the_quick_search_finds_only_violated_rows_of_every_order():
    orders = set()
    for seed in range(40):
        support, violation = fractional(seed)
        cuts, _ = find_cuts(support, range(1, 4), 100, np.array([seed]))
        for cluster, least in zip(unpack(cuts.cluster, SIZE), cuts.least.tolist(), strict=True):
            assert cluster.sum() > least
            assert violation(np.flatnonzero(cluster), least) > 0
            orders.add(least)
    assert orders == {1, 2, 3}


def test_rounding_recovers_a_dag():
    for seed in range(10):
        part, other = whole_part(table(seed * 4, SIZE)), whole_part(table(seed * 4, SIZE))
        part.try_order(np.random.default_rng(seed).permutation(SIZE))
        other.try_order(sink_order(support_of(part.choices, part.columns, np.ones(SIZE))))
        assert other.cost <= part.cost
