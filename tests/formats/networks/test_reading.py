"""Files as other programs and people write them."""

import numpy as np
import pytest

from dagsmith import DiscreteNode, Network, read_network
from dagsmith.formats.networks import bif, hugin, network_json, uai, xdsl
from tests.formats.networks.samples import CASES, assert_same_tables

YES = np.array([0.9, 0.8, 0.7, 0.4, 0.1, 0.1])
SMALL = Network(
    [
        DiscreteNode("A", ("a0", "a1"), (), [0.3, 0.7]),
        DiscreteNode("B", ("b0", "b1", "b2"), (), [0.2, 0.3, 0.5]),
        DiscreteNode("C", ("yes", "no"), ("A", "B"), np.column_stack([YES, 1 - YES])),
        DiscreteNode("L", ("on", "off"), (), [0.123456789, 0.876543211]),
    ]
)


@pytest.mark.parametrize("path", sorted(CASES.glob("n0[1-5]*")), ids=lambda path: path.name)
def test_one_network_in_many_spellings(path):
    assert_same_tables(read_network(path), SMALL, 1e-15)


def test_rounded_rows_are_scaled_and_digits_are_labels():
    network = read_network(CASES / "n07_rounded.bif")
    assert network["Y"].table[0, network.states("Y").index("0")] == 0.1
    assert network["Y"].table[1] == pytest.approx([1 / 3] * 3, abs=1e-15)


def test_bif_with_quotes_and_no_bars():
    network = bif.parse("""
        network "Dog" { property see http://example.org/a ; }
        probability ( "light on" property ) { table 0.6 0.05 0.4 0.95 ; }
        variable "light on" { type discrete[2] { "a, b" "}" }; property position = (1, 2) ; }
        variable property { type discrete[2] { <5, property }; }
        probability ( property ) { table 0.15 0.85 ; }
    """)
    assert network.states("light on") == ("a, b", "}")
    assert network.states("property") == ("<5", "property")
    assert network["light on"].table.tolist() == [[0.6, 0.4], [0.05, 0.95]]


def test_net_with_weights_intervals_and_a_missing_table():
    network = hugin.parse(r"""
        net { HR_Desc = "50% {of} \"it\"; "; }
        discrete node A { states = ("" ""); subtype = interval; state_values = (0 5 infinity); }
        node B { states = ("State 1" "a \"b\""); }  % node C { }
        potential (A) { }
        potential (B | A) { data = ((2 8)  % A=first
                                    (3 1)); experience = (10 4); }
    """)
    assert network.states("A") == ("[0, 5)", "[5, infinity)")
    assert network.states("B") == ("State 1", 'a "b"')
    assert network["A"].table.tolist() == [[0.5, 0.5]]
    assert network["B"].table.tolist() == [[0.2, 0.8], [0.75, 0.25]]
    assert len(network.notes) == 2


def test_net_with_continuous_nodes():
    node = hugin.parse("""
        node D { states = ("a" "b"); }  continuous node X { }  continuous node Y { }
        potential (D) { data = (0.5 0.5); }  potential (X) { data = normal (0, 1); }
        potential (Y | X D) { data = (normal (-1 + -2e-1 * X, 3) normal (X - .5, 4)); }
    """)["Y"]
    assert (node.discrete_parents, node.continuous_parents) == (("D",), ("X",))
    assert node.coefficients.tolist() == [[-1, -0.2], [-0.5, 1]]
    assert node.variances.tolist() == [3, 4]


def test_xdsl_with_a_deterministic_node():
    states = '<state id="no"/><state id="yes"/>'
    roots = (f'<cpt id="{name}">{states}<probabilities>1 0</probabilities></cpt>' for name in "AB")
    node = xdsl.parse(f"""<smile><nodes>{"".join(roots)}<deterministic id="C">{states}
        <parents>A B</parents><resultingstates>no yes no no</resultingstates>
        </deterministic></nodes></smile>""")["C"]
    assert (node.parents, node.table[:, 1].tolist()) == (("A", "B"), [0, 1, 0, 0])


def test_uai_has_the_child_last_and_fastest():
    node = uai.parse("BAYES 3 2 2 2 3  3 2 1 0  1 1  1 2  8 1 0 .8 .2 1 0 1 0  2 1 0  2 1 0")["0"]
    assert (node.parents, node.table[1].tolist()) == (("2", "1"), [0.8, 0.2])


def test_gaussian_reference_json():
    node = network_json.parse("""{"nodes": ["y", "x"], "arcs": [["x", "y"]], "cpds": {
        "x": {"coefficients": {"(Intercept)": [1]}, "variance": [2], "parents": []},
        "y": {"coefficients": {"x": [4], "(Intercept)": [3]}, "variance": [5], "parents": ["x"]}
    }}""")["y"]
    assert (node.coefficients.tolist(), node.variances.tolist()) == ([[3, 4]], [5])


def test_bif_may_have_any_text_between_its_blocks(tmp_path):
    blocks = [
        "A network of one variable.",
        "variable A { type discrete [ 2 ] { x, y }; }",
        "layout { A 10 20; }",
        "probability ( A ) { table 0.25, 0.75; }",
        "The end",
    ]
    (tmp_path / "n.bif").write_text("\n".join(blocks))
    assert read_network(tmp_path / "n.bif")["A"].table.tolist() == [[0.25, 0.75]]
