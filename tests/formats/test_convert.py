import json

import pytest

from dagsmith import Graph, InputError, convert, read_graph, read_network, read_scores, write
from dagsmith.cli.main import main
from tests.formats.networks.samples import CASES, binned, content, mixed


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_network_to_several_files(capsys):
    write(binned(), "n.json")
    assert main(["convert", "n.json", "n.bif", "-o", "n.net", "n.graphml", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (printed["kind"], printed["outputs"]) == ("network", ["n.bif", "n.net", "n.graphml"])
    assert content(read_network("n.net")) == content(binned())
    assert read_graph("n.graphml") == binned().graph


def test_a_graph_stays_a_graph():
    graph = Graph("ABC", [("A", "B")])
    write(graph, "g.json")
    assert convert("g.json", "g.txt") == graph
    assert read_graph("g.txt").arcs == graph.arcs
    with pytest.raises(InputError, match="fit it first"):
        convert("g.json", "g.bif")


def test_local_scores(capsys):
    source = CASES / "s01_best_parents_cycle.jkl"
    assert main(["convert", str(source), "s.pss"]) == 0
    assert capsys.readouterr().out == "Wrote the scores to s.pss\n"
    assert read_scores("s.pss").count == read_scores(source).count


@pytest.mark.parametrize(
    ("outputs", "message"),
    [([], "name a file"), (["m.net", "n.json"], "is an input"), (["m.net", "m.bif"], ".json")],
)
def test_a_refusal_writes_nothing(tmp_path, capsys, outputs, message):
    write(mixed(), "n.json")
    assert main(["convert", "n.json", *outputs]) == 2
    assert message in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["n.json"]
