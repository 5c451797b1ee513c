"""The small hard inputs that are not whole tables, and the exact values of those that are."""

import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from pytest import approx

from dagsmith.cli.main import main
from dagsmith.search.registry import ALGORITHMS

CASES = Path(__file__).parents[1] / "cases"
DATA = CASES / "c00_data.csv"


def case(prefix):
    [path] = CASES.glob(f"{prefix}*")
    return path


def knowledge(prefix):
    keys = {"required": "require", "forbidden": "forbid"}
    stated = json.loads(case(prefix).read_text())
    lines = (f"{keys.get(key, key)} = {json.dumps(value)}" for key, value in stated.items())
    Path("known.toml").write_text("\n".join(lines))
    return ["--knowledge", "known.toml"]


def graph_and_rows(prefix):
    given = json.loads(case(prefix).read_text())
    fields = {"nodes": given["nodes"], "arcs": given["directed"], "edges": given["undirected"]}
    Path("graph.json").write_text(json.dumps(fields))
    codes = np.random.default_rng(0).integers(2, size=(50, len(given["nodes"])))
    pl.DataFrame(codes, given["nodes"], orient="row").write_csv("rows.csv")
    return "graph.json", "rows.csv"


def spelt(arcs):
    return " ".join(sorted(map("".join, arcs)))


@pytest.mark.parametrize(
    ("prefix", "message"),
    [
        ("c01", "A -> C is forbidden"),
        ("c02", "A -> B -> C -> A"),
        ("c03", "D -> E -> A"),
        ("c04", "C has 3 parents and the limit is 2"),
        ("c05", "'a'; did you mean 'A'"),
    ],
)
def test_contradictions(capsys, prefix, message):
    assert main(["learn", str(DATA), *knowledge(prefix)]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(("prefix", "barred"), [("c06", "CD"), ("c08", "CD AC BC EC AD BD ED")])
def test_knowledge_against_the_data_is_obeyed(run_json, prefix, barred):
    known = knowledge(prefix)
    best = run_json("learn", DATA, "--score", "bic", *known)
    assert (best["status"], best["score"]) == ("optimal", approx(-2418.2952, abs=1e-4))
    assert (spelt(best["cpdag"]["arcs"]), spelt(best["cpdag"]["edges"])) == ("CA CB DC", "AB")
    for name in ALGORITHMS:
        found = run_json("learn", DATA, "--algorithm", name, *known)["cpdag"]
        possible = [*found["arcs"], *found["edges"], *(edge[::-1] for edge in found["edges"])]
        assert set(spelt(possible).split()).isdisjoint(barred.split()), name
    averaged = run_json("bootstrap", DATA, "-n", 10, "--algorithm", "tabu", *known)
    assert "DC" in spelt(averaged["arcs"])
    assert set(spelt(averaged["arcs"]).split()).isdisjoint(barred.split())


def test_empty_lists_change_nothing(run_json):
    found = run_json("learn", DATA, "--score", "bic", *knowledge("c09"))
    assert (spelt(found["arcs"]), found["score"]) == ("AC BC CD", approx(-2415.3193, abs=1e-4))


def test_a_dag_is_compared_by_its_class(run_json):
    graph, _ = graph_and_rows("g01")
    assert run_json("compare", graph, "[B][A|B][C|A][D|A:B:C][E|D]")["shd"] == 0
    assert run_json("compare", graph, "[B][C][A|B:C][D|A:B:C][E|D]")["shd"] > 0


def test_only_an_extendable_graph_is_fitted(run_json, capsys):
    graph, rows = graph_and_rows("g02")
    assert spelt(run_json("fit", rows, graph)["arcs"]) in ("PR QR RS RT ST", "PR QR RS RT TS")
    graph, rows = graph_and_rows("g03")
    assert main(["fit", rows, graph]) == 2
    assert "no consistent extension" in capsys.readouterr().err


def test_an_average_leaves_out_the_arc_that_closes_a_cycle(run_json):
    """Local scores whose three best networks have the frequencies of g04."""
    lines = ["3", "A 2", "0 0", "9 1 C", "B 2", "0 0", "9.28768 1 A", "C 2", "0 0", "9.28768 1 B"]
    Path("cycle.jkl").write_text("\n".join(lines))
    found = run_json("enumerate", "cycle.jkl", "--best", 3)
    shares = {tail + head: share for tail, head, share in found["arc_probabilities"]}
    assert shares == approx({"AB": 0.7, "BC": 0.7, "CA": 0.6}, abs=1e-5)
    assert [spelt(found["consensus"][key]) for key in ("arcs", "left_out")] == ["AB BC", "CA"]


@pytest.mark.parametrize("prefix", ["n01", "n02", "n03", "n05"])
def test_one_network_in_four_spellings(run_json, prefix):
    run_json("convert", case(prefix), "again.net")
    asked = run_json("query", "again.net", "--given", "C", "yes")
    assert sorted(asked["marginals"]) == ["A", "B", "C", "L"]
    assert asked["evidence_probability"] == approx(0.343)
    assert asked["marginals"]["A"]["a0"] == approx(0.231 / 0.343)
    assert asked["marginals"]["L"]["on"] == approx(0.123456789, abs=1e-14)


def test_evidence_is_by_label_and_interventions_cut(run_json):
    assert run_json("query", case("n07"), "--given", "X", 0)["marginals"]["Y"]["0"] == approx(
        0.1, abs=1e-4
    )
    assert run_json("sample", case("n07"), "-n", 5)["rows"] == 5
    seen, forced = (run_json("query", case("n09"), way, "X", "t") for way in ("--given", "--do"))
    assert seen["marginals"]["U"]["t"] == approx(8 / 11)
    assert [forced["marginals"][name]["t"] for name in "UY"] == approx([0.4, 0.8])


def test_only_listed_sets_are_used(run_json):
    found = run_json("learn", case("s01"))
    assert (spelt(found["arcs"]), found["score"]) == ("03 10 20 21 23", -19)


def test_unseen_parents_and_new_rows(run_json):
    data, graph = case("t11_unseen"), "[A][B][Y|A:B]"
    scores = {"loglik": -11.021133, "bic": -23.004063, "bdeu": -20.097818, "k2": -18.303086}
    for name, value in scores.items():
        assert run_json("score", data, graph, "--score", name)["local"]["Y"] == approx(value)
    assert "unseen" in run_json("fit", data, graph, "--method", "mle", "-o", "n.json")["notes"][0]
    found = run_json("predict", "n.json", case("t11_new"), "--target", "Y")
    rows = np.array([found["columns"][f"P(Y={state})"] for state in found["states"]]).T
    assert rows[[0, 1, 3]] == approx(np.array([[0.75, 0.25, 0], [1 / 3] * 3, [0.525, 0.425, 0.05]]))
    assert all(word in found["notes"][0] for word in ("'A'", "'a2'", "row 3"))


@pytest.mark.parametrize(
    ("prefix", "ignored", "optimum"),
    [
        ("t01", "site dose", -350.1547),
        ("t02", "", -300.4089),
        ("t04", "grade age", -796.5288),
        ("t06", "x_copy x_f total", -658.2354),
        ("t10", "", -945.2108),
        ("t13", "", -636.6174),
        ("t14", "", -1705.4244),
        ("t15", "", -293.1538),
    ],
)
def test_exact_optima(run_json, prefix, ignored, optimum):
    flags = [word for name in ignored.split() for word in ("--ignore", name)]
    found = run_json("learn", case(prefix), "--score", "bic", *flags)
    assert (found["status"], found["score"]) == ("optimal", approx(optimum, abs=1e-4))


def test_no_degrees_of_freedom(run_json):
    found = run_json("test", case("t12"), "X", "Y", "--given", "Z")
    assert (found["statistic"], found["p_value"]) == (0, 1)
