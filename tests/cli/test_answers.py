"""From a table to answers, as an analyst goes."""

import csv
import io
import json
import subprocess
import sys
import time
from pathlib import Path

import pytest
from pytest import approx

from dagsmith.cli.main import main

CASES = Path(__file__).parents[1] / "cases"
DATA = CASES / "c00_data.csv"
CAUSES = [f"p{number:02}" for number in range(70)]
SEVENTY_PARENTS = f"[{']['.join(CAUSES)}][y|{':'.join(CAUSES)}]"


def test_learn_fit_query_predict_and_sample(run_json, capsys):
    run_json("learn", DATA, "-o", "graph.json")
    assert run_json("fit", DATA, "graph.json", "-o", "n.bif")["distributions"]["D"]["parents"] == [
        "C"
    ]
    drawn = run_json("sample", "n.bif", "-n", 4)["columns"]
    asked = run_json("query", "n.bif", "--target", "D", "--given", "C", drawn["C"][0], "--joint")
    assert [each["probability"] for each in asked["joint"]] == [*asked["marginals"]["D"].values()]
    run_json("sample", "n.bif", "-n", 4, "-o", "rows.csv")
    assert main(["predict", "n.bif", "rows.csv", "--target", "D", "--log-likelihood"]) == 0
    first, *rest = csv.DictReader(io.StringIO(capsys.readouterr().out))
    assert len(rest) == 3 and float(first["log_likelihood"]) < 0
    for state, probability in asked["marginals"]["D"].items():
        assert float(first[f"P(D={state})"]) == approx(probability)
    assert run_json("query", "n.bif", "--explain")["values"].keys() == set("ABCDE")


def test_values_that_look_like_flags_are_evidence(run_json):
    run_json("fit", CASES / "t14_units.csv", "[a][b][c|a:b][d|c]", "-o", "n.json")
    asked = run_json("query", "n.json", "--target", "c", "--given", "a", "-1e0", "--do", "b", "-2")
    assert asked["marginals"]["c"]["mean"] == approx(-0.08160 - 1.04389 - 2 * 0.95923, abs=1e-4)


def test_bootstrap_and_validate(run_json, capsys):
    found = run_json("bootstrap", DATA, "-n", 5, "--algorithm", "hc", "-o", "average.xdsl")
    assert {"from": "C", "to": "D", "strength": 1.0}.items() <= next(
        each for each in found["strengths"] if (each["from"], each["to"]) == ("C", "D")
    ).items()
    compared = run_json(
        "validate", DATA, "--folds", 3, "--graph", "average.xdsl", "--graph", "[A]", "--target", "D"
    )
    assert [each["method"] for each in compared["results"]] == ["average.xdsl", "[A]"]
    assert main(["validate", str(DATA), "--folds", "2", "--algorithm", "hc"]) == 0
    assert "Log-likelihood a row" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["query", "n09_queries.bif", "--given", "U", "t", "--given", "X", "f"], "impossible"),
        (["query", "n09_queries.bif", "--given", "U", "t", "--given", "U", "f"], "cannot be both"),
        (["query", "n08_bad_sum.bif"], "0.6"),
        (["query", "n08_missing_row.bif"], "b2"),
        (["query", "n08_unknown_state.bif"], "b9"),
        (["query", "n08_cycle.bif"], "cycle"),
        (["predict", "n09_queries.bif", "c00_data.csv", "--target", "Y"], "no column"),
        (["sample", "n09_queries.bif", "-n", "0"], "at least 1"),
        (["fit", "t17_seventy_parents.csv", SEVENTY_PARENTS], "2^70"),
        (["learn", "t05_duplicate_headers.csv"], "'score' (columns 1, 3)"),
        (["learn", "t20_header_only.csv"], "0 rows"),
        (["learn", "t20_one_row.csv"], "1 row"),
        (["learn", "t20_ragged.csv"], "line 3"),
        (["learn", "t20_stray_cells.csv"], "line 21"),
        (["learn", "s03_no_dag.jkl"], "no acyclic"),
        (["learn", "s04_cut_short.jkl"], "3"),
    ],
)  # fmt: skip
def test_bad_input_is_named(capsys, monkeypatch, arguments, message):
    monkeypatch.chdir(CASES)
    assert main(arguments) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "pairs", "said"),
    [
        ("t01_constant_columns.csv", "rain wet", "'site', 'dose'"),
        ("t02_id_columns.csv", "plan renewed", "identifier"),
        ("t03_na_words.csv", None, "no proof"),
        ("t04_numeric_codes.csv", "job night", "'age' into 3"),
        ("t06_collinear.csv", None, "exact linear function"),
        ("t07_more_columns_than_rows.csv", None, "small sample"),
        ("t08_no_complete_row.csv", "A B, B C, C D", "'notes'"),
        ("t09_awkward_names.csv", None, ""),
        ("t10_awkward_states.csv", "band mark, band size", ""),
        ("t12_zero_df.csv", "X Z", ""),
        ("t13_ties.csv", "P Q, Q R", ""),
        ("t14_units.csv", "a c, b c, c d", ""),
        ("t15_xor.csv", None, ""),
        ("t16_spreadsheet_bom.csv", None, "'Größe' into 3"),
        ("t18_mixed_rare_group.csv", None, "'y' into"),
        ("t19_mostly_zero.csv", None, "'spend' into"),
        ("t20_one_column.csv", "", ""),
        ("t21_typed.parquet", None, "'day'"),
        ("t22_workbook.xlsx", None, "'Data'"),
    ],
)
def test_every_kind_of_table_gives_a_network_with_no_options(run_json, name, pairs, said):
    learnt = run_json("learn", CASES / name, "-o", "graph.json")
    assert said in " ".join(learnt["notes"])
    if pairs is not None:
        assert ", ".join(sorted(" ".join(sorted(arc)) for arc in learnt["arcs"])) == pairs
    run_json("fit", CASES / name, "graph.json", "-o", "network.json")
    marginals = run_json("query", "network.json")["marginals"]
    assert list(marginals) == learnt["nodes"]
    assert all("mean" in each or sum(each.values()) == approx(1) for each in marginals.values())


def test_a_killed_run_leaves_a_network_to_start_from(run_json):
    arguments = ["learn", DATA, "--algorithm", "anneal"]
    run_json(*arguments)  # So that the other process need not compile.
    command = [sys.executable, "-m", "dagsmith", *arguments, "--time-limit", "200", "-o", "n.json"]
    with subprocess.Popen(command) as process:
        while process.poll() is None and not Path("n.json").exists():
            time.sleep(0.05)
        process.kill()
    saved = json.loads(Path("n.json").read_text())
    assert (saved["status"], len(saved["arcs"])) == ("interrupted", 3)
    resumed = run_json("learn", DATA, "--start", "n.json")
    assert resumed["trace"][0][1] == approx(saved["score"])
