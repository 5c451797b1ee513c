import pickle

import pytest

from dagsmith import Graph, InputError


def test_nodes_keep_their_order_and_arcs_are_sorted():
    graph = Graph("CBA", [("B", "C"), ("A", "C"), ("B", "C")], [("B", "A")])
    assert graph.nodes == ("C", "B", "A")
    assert graph.arcs == (("A", "C"), ("B", "C"))
    assert graph.edges == (("A", "B"),)
    assert graph.parents("C") == ("A", "B")
    assert graph.topological_order()[-1] == "C"


def test_a_graph_is_a_value():
    graph = Graph(arcs=[(0, 1)])
    assert {graph, pickle.loads(pickle.dumps(graph))} == {Graph(["0", "1"], [["0", "1"]])}
    with pytest.raises(AttributeError):
        graph.arcs = ()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"arcs": [("A", "B"), ("B", "C"), ("C", "A")]}, "A -> B -> C -> A"),
        ({"arcs": [("A", "A")]}, "itself"),
        ({"arcs": ["AB"]}, "list of pairs"),
        ({"arcs": [("A", "B", "C")]}, "list of pairs"),
        ({"arcs": [("A", None)]}, "must be text"),
        ({"nodes": ["A", "A"]}, "listed 2 times"),
        ({"nodes": ["A", "B"], "arcs": [("a", "B")]}, "did you mean 'A'"),
        ({"arcs": [("B", "A")], "edges": [("A", "B")]}, "both an arc and an edge"),
    ],
)
def test_faults_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        Graph(**arguments)


def test_model_string_lists_parents_first():
    graph = Graph("CBA", [("A", "B"), ("A", "C"), ("B", "C")])
    assert graph.model_string() == "[A][B|A][C|A:B]"
    with pytest.raises(InputError, match="undirected"):
        Graph(edges=[("A", "B")]).model_string()


def test_networkx_keeps_lone_nodes_and_doubles_edges():
    converted = Graph("ABCD", [("A", "B")], [("B", "C")]).to_networkx()
    assert list(converted.nodes) == list("ABCD")
    assert set(converted.edges) == {("A", "B"), ("B", "C"), ("C", "B")}


def test_a_notebook_gets_svg():
    assert ">rain</text>" in Graph(arcs=[("rain", "wet")])._repr_svg_()
