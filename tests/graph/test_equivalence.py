import json
import random
from itertools import combinations, permutations
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from dagsmith import Graph, cpdag
from tests.twins import v_structures

CASES = Path(__file__).parents[1] / "cases"


def arcs_of_every_equivalent_dag(dag, require, forbid):
    shared, wanted = set(dag.arcs), v_structures(set(dag.arcs))
    for order in permutations(dag.nodes):
        arcs = {tuple(sorted(arc, key=order.index)) for arc in dag.arcs}
        if require <= arcs and not forbid & arcs and v_structures(arcs) == wanted:
            shared &= arcs
    return shared


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.integers(0, 2**32), st.sampled_from([0.3, 0.6, 0.85]), st.sampled_from([0, 0.1, 0.2]))
def test_agrees_with_brute_force(seed, density, known):
    chance = random.Random(seed)
    order = chance.sample("ABCDEF", chance.randint(4, 6))
    dag = Graph(sorted(order), [arc for arc in combinations(order, 2) if chance.random() < density])
    require = {arc for arc in dag.arcs if chance.random() < known}
    forbid = {arc[::-1] for arc in dag.arcs if chance.random() < known}
    found = cpdag(dag, require, forbid)
    assert set(found.arcs) == arcs_of_every_equivalent_dag(dag, require, forbid)
    assert set(found.edges) == {tuple(sorted(arc)) for arc in set(dag.arcs) - set(found.arcs)}


def test_a_class_that_needs_rules_one_and_three():
    case = json.loads((CASES / "g01_dag_to_cpdag.json").read_text())
    found = cpdag(Graph(case["nodes"], case["directed"]))
    assert found.edges == (("A", "B"), ("A", "C"))
    assert found.arcs == (("A", "D"), ("B", "D"), ("C", "D"), ("D", "E"))


def test_knowledge_that_needs_rule_four():
    dag = Graph(arcs=[("A", "B"), ("A", "C"), ("A", "D"), ("C", "D"), ("D", "B")])
    assert ("A", "B") in cpdag(dag, require=[("C", "D"), ("D", "B")]).arcs


def test_one_known_arc_directs_a_long_chain_and_a_wide_star():
    arcs = [(node + 1, node) for node in range(5000)] + [(0, leaf) for leaf in range(5001, 10000)]
    dag = Graph(arcs=arcs)
    assert cpdag(dag).arcs == ()
    assert cpdag(dag, require=[("5000", "4999")]) == dag
