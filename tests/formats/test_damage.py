"""Text graphs and knowledge files. Networks and scores are damaged beside their other tests."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dagsmith import Graph, InputError, Knowledge, read_graph, read_knowledge, read_network, write
from dagsmith.formats.graphs import GRAPH_READERS
from dagsmith.knowledge.statements import READERS
from tests.data.reading import CASES

quick = settings(derandomize=True, database=None, deadline=None, max_examples=150)

TETRAD = "Graph Nodes:\nA;B;C\n\nGraph Edges:\n1. A --> B\n2. B --- C\n"
GRAPHS = [
    (".csv", 'from,to,directed\nA,"B",true\nB,C,false\n'),
    (".json", '{"format_version": 1, "nodes": ["A", "B"], "arcs": [["A", "B"]], "edges": []}'),
    (".txt", "[A][B|A][C|A:B]"),
    (".txt", TETRAD),
]
PIECES = [*'[]{}|:;,"%\n\r\0 AB1-', "", "-->", "null", "%ff", "\\ud800"]
VALUES = st.recursive(
    st.sampled_from(["A", "B", "", 0, 2, -1, 1.5, 10**30, True]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["x", "y", "given", "A"]), inner, max_size=3)
    ),
    max_leaves=6,
)


@quick
@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 5), st.sampled_from(PIECES)), max_size=3))
def test_a_damaged_graph_is_read_or_refused(edits):
    for suffix, text in GRAPHS:
        for share, length, piece in edits:
            start = int(share * len(text))
            text = text[:start] + piece + text[start + length :]
        with suppress(InputError):
            assert isinstance(GRAPH_READERS[suffix](text), Graph)


@quick
@given(st.sampled_from(["format_version", "nodes", "arcs", "edges"]), VALUES | st.none())
def test_any_json_value_is_read_or_refused(key, value):
    with suppress(InputError):
        assert isinstance(GRAPH_READERS[".json"](json.dumps({"arcs": [], key: value})), Graph)


@quick
@given(key=st.sampled_from(sorted(READERS)), value=VALUES)
def test_any_knowledge_value_is_read_or_refused(tmp_path_factory, key, value):
    path = tmp_path_factory.getbasetemp() / "known.toml"
    path.write_text(f"{key} = {json.dumps(value, separators=(', ', ' = '))}")
    with suppress(InputError):
        assert isinstance(read_knowledge(path), Knowledge)


@pytest.mark.parametrize("depth", [300, 900, 100_000])
@pytest.mark.parametrize(
    ("name", "read", "form"),
    [
        ("g.json", read_graph, '{"arcs": %s}'),
        ("n.json", read_network, '{"distributions": {"A": {"states": ["a"], "table": %s}}}'),
        ("n.net", read_network, 'node A { states = ("a"); } potential (A) { data = %s; }'),
        ("k.toml", read_knowledge, "require = %s"),
    ],
)
def test_deep_nesting_is_refused(tmp_path, name, read, form, depth):
    opening, closing = "()" if name == "n.net" else "[]"
    (tmp_path / name).write_text(form % (opening * depth + closing * depth))
    with pytest.raises(InputError):
        read(tmp_path / name)


def test_lines_may_end_in_carriage_returns(tmp_path):
    (tmp_path / "g.txt").write_bytes(TETRAD.replace("\n", "\r").encode())
    assert read_graph(tmp_path / "g.txt") == Graph(arcs=[("A", "B")], edges=[("B", "C")])
    network, path = read_network(CASES / "n01_table_on_child.bif"), tmp_path / "n.uai"
    write(network, path)
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r"))
    assert read_network(path).graph == network.graph
