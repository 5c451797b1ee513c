import re
from itertools import combinations, pairwise
from xml.etree import ElementTree

import numpy as np
import pygraphviz
import pytest

from dagsmith import DiscreteNode, GaussianNode, Graph, InputError, Network, plot
from dagsmith.formats.text import printable
from dagsmith.graph.averaging import Consensus
from dagsmith.views.pictures.colours import CHANGES, GIVEN

SVG = "{http://www.w3.org/2000/svg}"
HOSTILE = [
    *("<b>x</b>", "&amp;", "&#0;", '"] -> x', r"\N", r"\\G\l", "end\\", "]]>", "a\n\nb"),
    *("$x^$", "\x1b[31m\u202e", "\ud800", "Größe 名"),
]
CHAIN = Graph(arcs=pairwise("ABCDE"))


def wet_grass():
    return Network(
        [
            DiscreteNode("rain", ("no", "yes"), (), np.array([[0.8, 0.2]])),
            DiscreteNode("wet", ("no", "yes"), ("rain",), np.array([[0.9, 0.1], [0.1, 0.9]])),
            GaussianNode("grip", (), np.array([[5.0], [2.0]]), np.array([1.0, 4.0]), ("wet",)),
        ]
    )


def gaussian_chain(length):
    first = GaussianNode("0", (), np.array([[3.0]]), np.array([1.0]))
    rest = (
        GaussianNode(str(number), (str(number - 1),), np.array([[1.0, -0.5]]), np.array([1.0]))
        for number in range(1, length)
    )
    return Network([first, *rest])


def parts(picture, kind):
    """The nodes or the edges of the SVG, by their titles."""
    groups = ElementTree.fromstring(picture.render()).iter(f"{SVG}g")
    return {each.findtext(f"{SVG}title"): each for each in groups if each.get("class") == kind}


def texts(element):
    return [text.text.strip() for text in element.iter(f"{SVG}text")]


def words(picture):
    return texts(ElementTree.fromstring(picture._repr_svg_()))


def strokes(picture):
    return {ends: edge.find(f"{SVG}path").attrib for ends, edge in parts(picture, "edge").items()}


def test_arcs_are_as_wide_as_they_are_strong_and_open_ones_are_dashed():
    weights = {("A", "B"): 0.55, ("B", "C"): 1.0}
    picture = plot(Consensus(Graph(arcs=list(weights)), weights, (("A", "B"),), ()))
    weak, strong = (strokes(picture)[ends] for ends in ("A, B", "B, C"))
    assert float(weak["stroke-width"]) < float(strong["stroke-width"])
    assert "stroke-dasharray" in weak
    assert "stroke-dasharray" not in strong
    assert {"0.55", "1.00", "Either direction is likely"} <= set(words(picture))


def test_an_undirected_edge_has_no_arrowhead():
    edges = parts(plot(Graph(arcs=[("A", "B")], edges=[("B", "C")])), "edge")
    assert [ends for ends in edges if edges[ends].find(f"{SVG}polygon") is None] == ["B, C"]


def test_posteriors_follow_bayes_rule():
    nodes = parts(plot(wet_grass(), given={"wet": "yes"}), "node")
    assert texts(nodes["rain"]) == ["rain", "no", f"{8 / 26:.1%}", "yes", f"{18 / 26:.1%}"]
    assert texts(nodes["grip"]) == ["grip", "mean", "2", "sd", "2"]
    assert texts(nodes["wet"])[:2] == ["wet", "(given)"]


def test_an_intervention_cuts_the_arcs_into_its_node():
    picture = plot(wet_grass(), do={"wet": "yes"})
    assert texts(parts(picture, "node")["rain"])[-1] == "20.0%"
    assert [link.head for link in picture.scene.links if link.is_cut] == ["wet"]
    assert {"(set)", "Setting wet = yes", "Cut by the intervention"} <= set(words(picture))


def test_rare_states_share_a_bar_and_are_never_rounded_to_nothing():
    table = np.array([[1e-6] * 29 + [1 - 29e-6]])
    many = Network([DiscreteNode("x", tuple(f"s{n}" for n in range(30)), (), table)])
    assert words(plot(many, marginals=True))[-4:] == ["s29", ">99.9%", "21 others", "<0.1%"]


def test_a_difference_marks_each_arc():
    picture = plot("[A][B|A][C|B][D|C]", against="[A][C][B|A:C][E|A]")
    changes = {"A, B": "shared", "B, C": "turned", "C, D": "extra", "A, E": "missing"}
    drawn = {ends: path["stroke"] for ends, path in strokes(picture).items()}
    assert drawn == {ends: CHANGES[change] for ends, change in changes.items()}


@pytest.mark.parametrize(
    ("options", "nodes"),
    [
        ({"around": "C"}, "BCD"),
        ({"around": "A", "radius": 2}, "ABC"),
        ({"around": ["A", "E"], "radius": 0}, "AE"),
        ({"around": "A", "radius": 10**12}, "ABCDE"),
        ({"around": "A", "against": [("A", "E")]}, "ABE"),
    ],
)
def test_a_neighbourhood(options, nodes):
    assert sorted(parts(plot(CHAIN, **options), "node")) == list(nodes)


def test_evidence_outside_a_neighbourhood_still_counts():
    picture = plot(wet_grass(), around="rain", radius=0, given={"wet": "yes"})
    assert {"69.2%", "Given wet = yes"} <= set(words(picture))


def test_coordinates_keep_their_proportions_with_north_up():
    picture = plot([("A", "B"), ("B", "C")], coordinates={"A": (0, 0), "B": (2, 0), "C": (2, 1)})
    labels = [parts(picture, "node")[node].find(f"{SVG}text") for node in "ABC"]
    a, b, c = (np.array([float(each.get("x")), float(each.get("y"))]) for each in labels)
    assert (b - a) / (b - c)[1] == pytest.approx([2, 0], abs=0.01)
    assert b[0] == c[0]


def test_a_grid_is_a_map_of_dots_on_a_diverging_scale():
    cells = {f"{x} {y}": (x, y) for x in range(-180, 180, 10) for y in range(-80, 80, 10)}
    values = {cell: y / 40 for cell, (_, y) in cells.items()} | {"0 10": np.nan}
    picture = plot(Graph(cells, pairwise(cells)), coordinates=cells, values=values)
    nodes = parts(picture, "node")
    fills = {cell: nodes[cell].find(f"{SVG}ellipse").get("fill") for cell in cells}
    south, equator, north = (bytes.fromhex(fills[f"0 {y}"][1:]) for y in (-80, 0, 70))
    assert south[2] > south[0] and north[0] > north[2] and min(equator) > 240
    assert "0 10" not in picture.scene.values
    assert {"-2", "+2", "-150", "60"} <= set(words(picture))


def test_a_map_shows_how_evidence_moves_the_means():
    grid = {number: divmod(number, 11) for number in range(121)}
    picture = plot(gaussian_chain(121), given={0: 5}, coordinates=grid)
    assert [picture.scene.values[node] for node in "012"] == pytest.approx([2, -1, 0.5])
    assert parts(picture, "node")["0"].find(f"{SVG}ellipse").get("stroke") == GIVEN
    assert "Change in the mean" in words(picture)


def test_no_boxes_overlap_in_a_large_graph():
    random = np.random.default_rng(0)
    graph = Graph(arcs=[(f"v{random.integers(n)}", f"v{n}") for n in range(1, 520)])
    boxes = []
    for node in parts(plot(graph), "node").values():
        points = np.array(re.findall(r"(-?[\d.]+),(-?[\d.]+)", node[1].get("d")), float)
        boxes.append((*points.min(axis=0).tolist(), *points.max(axis=0).tolist()))
    assert len(boxes) == 520
    assert all(
        a[2] < b[0] or b[2] < a[0] or a[3] < b[1] or b[3] < a[1] for a, b in combinations(boxes, 2)
    )


def test_names_states_and_titles_stay_text():
    table = np.full((1, 2), 0.5)
    network = Network(DiscreteNode(name, (name, "other"), (), table) for name in HOSTILE)
    picture = plot(network, given={HOSTILE[0]: HOSTILE[0]}, title='</b></td>>"\\N')
    nodes = parts(picture, "node")
    for name in map(printable, HOSTILE):
        assert texts(nodes[name]).count(name) == 2
    assert '</b></td>>"\\N' in words(picture)
    assert len(pygraphviz.AGraph(string=picture.render("dot").decode())) == len(HOSTILE)


def test_empty_and_endless_names_are_drawn():
    """Graphviz may crash on a label with an empty line."""
    names = ["", " ", "\n", "x" * 50_000]
    network = Network(DiscreteNode(name, ("a", "b"), (), np.full((1, 2), 0.5)) for name in names)
    for picture in (plot(network, title=" "), plot(network, marginals=True)):
        assert "x" * 59 + "…" in words(picture)
        assert picture.render("png").startswith(b"\x89PNG")
        source = picture.render("dot").decode()
        assert len(pygraphviz.AGraph(string=source)) == len(names)
        assert 'label=""' not in source


def test_a_graph_without_nodes_is_an_empty_picture():
    assert words(plot(Graph(), coordinates={})) == []


@pytest.mark.parametrize(
    ("item", "options", "message"),
    [
        (CHAIN, {"marginals": True}, "fit it first"),
        (CHAIN, {"radius": 2}, "radius needs around"),
        (CHAIN, {"around": "a"}, "did you mean 'A'"),
        (CHAIN, {"around": []}, "at least one node"),
        (CHAIN, {"around": "A", "radius": -1}, "whole number"),
        (CHAIN, {"against": [("X", "Y")]}, "no node in common"),
        (CHAIN, {"progress": True}, "needs a trace"),
        (CHAIN, {"progress": True, "around": "A"}, "takes only a title"),
        (CHAIN, {"coordinates": {"A": (0, 0)}}, "no coordinates for 'B', 'C'"),
        (CHAIN, {"coordinates": {"A": (0, 0, 0)}}, "of 'A' must be two finite numbers"),
        (CHAIN, {"coordinates": [(0, 0)]}, "dict by node or a file"),
        (CHAIN, {"values": {"A": np.inf}}, "of 'A' must be a finite number"),
        (CHAIN, {"values": {"A": "much"}}, "of 'A' must be a finite number"),
        (CHAIN, {"values": {"Z": 1}}, "name no node"),
        (wet_grass(), {"given": {"wet": "yse"}}, "did you mean 'yes'"),
        (wet_grass(), {"marginals": True, "against": [("wet", "mud")]}, "other graph has 'mud'"),
        (
            wet_grass(),
            {"marginals": True, "coordinates": dict.fromkeys(("rain", "wet", "grip"), (0, 0))},
            "no room for the bars",
        ),
    ],
)
def test_bad_options_are_explained(item, options, message):
    with pytest.raises(InputError, match=message):
        plot(item, **options)
