import csv
import re
from itertools import pairwise
from xml.etree import ElementTree

import networkx
import pygraphviz
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dagsmith import Graph, InputError, read_graph, write
from dagsmith.formats import arc_list, graph_json, graphml, model_string, tetrad
from dagsmith.formats.text import printable
from dagsmith.views.pictures import dot
from dagsmith.views.pictures.scene import Scene

AWKWARD = [
    *("two words", 'say "no"', "a,b", "Größe", "back\\slash", "end\\", 'odd\\"', r"\N", "node"),
    *("<b>x</b>", "&amp;", "&x;", "a->b", "[a|b:c]", "%41", "=1+1", "'=2", "\x1b[31m", "a\nb"),
]
CHAIN = Graph(AWKWARD, pairwise(AWKWARD))


@pytest.mark.parametrize("suffix", [".json", ".json.gz", ".csv", ".txt", ".graphml"])
def test_awkward_names_survive(tmp_path, suffix):
    write(CHAIN, tmp_path / f"g{suffix}")
    assert read_graph(tmp_path / f"g{suffix}").arcs == CHAIN.arcs


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text(min_size=1).filter(str.strip), min_size=2, unique_by=str.strip))
def test_any_names_survive(names):
    graph = Graph(arcs=pairwise(name.strip() for name in names))
    assert graph_json.parse(graph_json.spell(graph)) == graph
    assert arc_list.parse(arc_list.spell(graph)) == graph
    assert graphml.parse(graphml.spell(graph)) == graph
    assert model_string.parse(graph.model_string()).arcs == graph.arcs
    assert len(pygraphviz.AGraph(string=dot.spell(Scene.of(graph))).edges()) == len(graph.arcs)


@pytest.mark.parametrize("form", [graph_json, arc_list, graphml])
def test_undirected_edges_survive(form):
    graph = Graph(arcs=[("A", "B")], edges=[("B", "C")])
    assert form.parse(form.spell(graph)) == graph


def test_graphml_to_and_from_networkx():
    graph = Graph(AWKWARD[:12], pairwise(AWKWARD[:12]))
    theirs = networkx.parse_graphml(graphml.spell(graph))
    names = dict(theirs.nodes(data="name"))
    assert sorted((names[one], names[other]) for one, other in theirs.edges) == list(graph.arcs)
    # The schema makes an id an NMTOKEN.
    assert "Größe" in names
    assert all(re.fullmatch(r"[-.:\w]+", identifier) for identifier in names)
    undirected = graphml.parse("\n".join(networkx.generate_graphml(networkx.Graph(["AB"]))))
    assert undirected == Graph(edges=[("A", "B")])


def test_graphml_with_numbered_nodes_goes_by_their_names():
    text = """<graphml><key id="k" attr.name="name"/><graph edgedefault="directed">
        <node id="n0"><data key="k">A</data></node><node id="n1"><data key="k">B</data></node>
        <edge source="n1" target="n0"/></graph></graphml>"""
    assert graphml.parse(text) == Graph("AB", [("B", "A")])


def test_a_tetrad_graph():
    edges = "1. A --> B dd nl\r\n2. B --- C\r\n\r\nGraph Attributes:\r\nBIC: 1\r\n"
    graph = tetrad.parse(f"Graph Nodes:\r\nA;B;C;D\r\n\r\nGraph Edges:\r\n{edges}")
    assert graph == Graph("ABCD", [("A", "B")], [("B", "C")])


def test_no_cell_is_a_formula():
    text = arc_list.spell(Graph(arcs=[("=1+1", "@x"), ("+a", "-b")]))
    assert list(csv.reader(text.splitlines()))[1:] == [["'+a", "'-b"], ["'=1+1", "'@x"]]


def test_arcs_as_a_spreadsheet_saves_them():
    text = "My arcs;;\r\n\r\n;To ;From\r\n1;B; A\r\n;;\r\n"
    assert arc_list.parse(text).arcs == (("A", "B"),)


def test_dot_names_its_nodes_and_dashes_open_directions():
    parsed = pygraphviz.AGraph(string=dot.spell(Scene.of(CHAIN, [("a,b", "Größe")])))
    assert len(parsed) == len(AWKWARD)
    assert set(AWKWARD[:5]) <= set(parsed.nodes())
    assert [edge for edge in parsed.edges() if edge.attr["style"] == "dashed"] == [("a,b", "Größe")]


def test_a_picture_shows_names_as_text():
    texts = ElementTree.fromstring(CHAIN.to_svg()).iter("{http://www.w3.org/2000/svg}text")
    assert {text.text for text in texts} == set(map(printable, AWKWARD))


def test_a_dense_graph_is_drawn():
    graph = Graph(arcs=[(one, other) for other in range(50) for one in range(other)])
    assert graph.to_svg().count('class="edge"') == 1225


@pytest.mark.parametrize(("suffix", "magic"), [(".png", b"\x89PNG"), (".pdf", b"%PDF")])
def test_pictures_need_no_system_graphviz(tmp_path, monkeypatch, suffix, magic):
    monkeypatch.setenv("PATH", "")
    write(CHAIN, tmp_path / f"g{suffix}")
    assert (tmp_path / f"g{suffix}").read_bytes().startswith(magic)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("g.json", '{"arcs": [["A", "B"]', "not valid JSON"),
        ("g.json", "[]", "JSON object"),
        ("g.json", '{"links": []}', "'arcs'"),
        ("g.json", '{"arcs": [], "nodes": "AB"}', "list of names"),
        ("g.json", '{"format_version": 2, "arcs": []}', "version 2.*upgrade"),
        ("g.csv", "A,B\n", "'from' and 'to'"),
        ("g.csv", "from,to\nA,B\nC\n", "line 3"),
        ("g.csv", "from,to\nA,B,C\n", "line 2"),
        ("g.csv", "from,to\nA,B\nB,A\n", "A -> B -> A"),
        ("g.txt", "[A][B|A", "character 4"),
        ("g.txt", "[B|A]", "unknown node 'A'"),
        ("g.txt", "Graph Nodes:\nA;B\nGraph Edges:\n1. A o-> B", "line 4"),
        ("g.graphml", '<graphml><graph><edge source="A"/></graph></graphml>', "line 1.*'target'"),
        ("g.xyz", "", "use one of the extensions"),
    ],
)
def test_faults_name_the_file_and_the_cause(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        read_graph(tmp_path / name)
