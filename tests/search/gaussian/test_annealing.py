import pytest

import dagsmith
from tests import twins


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("score", ["bic", "bge"])
def test_it_comes_close_to_the_optimum_of_a_complete_table(seed, score):
    data = twins.gaussian_sample(seed, 8, 100)
    optimum = twins.optimum(twins.listed(dagsmith.candidate_sets(data, score=score).families))
    found = dagsmith.learn(data, score=score, algorithm="anneal").score
    # Grow-shrink is greedy, so it may miss the best parents that an order allows.
    assert optimum - 0.5 < found < optimum + 1e-7


def test_blocks_on_several_threads_give_the_answer_of_one():
    data = twins.gaussian_sample(0, 50, 300)
    one, three = (dagsmith.learn(data, algorithm="anneal", threads=count) for count in (1, 3))
    assert one.graph.arcs == three.graph.arcs
    assert one.trace[-1].score == pytest.approx(one.score)
