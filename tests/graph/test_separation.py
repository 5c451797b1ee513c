from itertools import combinations

import networkx
import pytest

from dagsmith import InputError, cpdag, d_separated, markov_blanket
from tests.twins import random_dag, subsets


@pytest.mark.parametrize("seed", range(10))
def test_agrees_with_networkx(seed):
    dag = random_dag(seed, 6, 0.2 + seed / 20)
    theirs, equivalents = dag.to_networkx(), cpdag(dag)
    for x, y in combinations(dag.nodes, 2):
        for given in subsets([node for node in dag.nodes if node not in (x, y)]):
            expected = networkx.is_d_separator(theirs, x, y, set(given))
            assert d_separated(dag, x, y, given) == expected
        assert d_separated(equivalents, x, y) == d_separated(dag, x, y)


@pytest.mark.parametrize("seed", range(10))
def test_the_blanket_is_the_nodes_that_all_the_rest_cannot_separate(seed):
    dag = random_dag(seed, 8, 0.3)
    for node in dag.nodes:
        others = [other for other in dag.nodes if other != node]
        near = [y for y in others if not d_separated(dag, node, y, set(others) - {y})]
        assert markov_blanket(dag, node) == markov_blanket(cpdag(dag), node) == tuple(near)


def test_bad_questions_are_refused():
    dag = random_dag(0, 4, 0.5)
    with pytest.raises(InputError, match="more than one"):
        d_separated(dag, "v000", "v001", "v001")
    with pytest.raises(InputError, match="did you mean"):
        markov_blanket(dag, "V000")
