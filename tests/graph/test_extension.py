import json
import random
from pathlib import Path

import pytest

from dagsmith import Graph, InputError, apply_meek_rules, consistent_extension
from tests.twins import directed_every_way, random_dag, v_structures

CASES = Path(__file__).parents[1] / "cases"


def case(name):
    fields = json.loads((CASES / name).read_text())
    return Graph(fields["nodes"], fields["directed"], fields["undirected"])


def extensions(graph):
    joined = {*graph.arcs, *graph.edges}
    wanted = {
        (pair, child)
        for pair, child in v_structures(joined)
        if all((parent, child) in graph.arcs for parent in pair)
    }
    every = directed_every_way(graph.arcs, graph.edges)
    return [arcs for arcs in every if v_structures(arcs) == wanted]


@pytest.mark.parametrize("seed", range(60))
def test_an_extension_is_found_exactly_when_there_is_one(seed):
    dag, chance = random_dag(seed, 6, 0.5), random.Random(seed)
    arcs = [arc for arc in dag.arcs if chance.random() < 0.3]
    graph = Graph(dag.nodes, arcs, set(dag.arcs) - set(arcs))
    if every := extensions(graph):
        assert set(consistent_extension(graph).arcs) in every
        assert set(apply_meek_rules(graph).arcs) == set.intersection(*every)
    else:
        with pytest.raises(InputError, match="no consistent extension"):
            consistent_extension(graph)
        forced = set(consistent_extension(graph, force=True).arcs)
        assert forced in list(directed_every_way(graph.arcs, graph.edges))


def test_the_recorded_cases():
    found = apply_meek_rules(case("g02_extendable.json"))
    assert found.arcs == (("P", "R"), ("Q", "R"), ("R", "S"), ("R", "T"))
    assert found.edges == (("S", "T"),)
    with pytest.raises(InputError, match="no consistent extension"):
        consistent_extension(case("g03_not_extendable.json"))


def test_knowledge_directs_edges_and_must_fit_the_arcs():
    chain = Graph(edges=[("A", "B"), ("B", "C")])
    assert apply_meek_rules(chain, forbid=[("B", "A")]).arcs == (("A", "B"), ("B", "C"))
    with pytest.raises(InputError, match="A -> B, against the knowledge"):
        apply_meek_rules(Graph(arcs=[("A", "B")]), require=[("B", "A")])
