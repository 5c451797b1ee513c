import gzip
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import dagsmith
from dagsmith.cli.main import main
from dagsmith.criteria.scores import SCORES
from dagsmith.search.registry import ALGORITHMS

CASES = Path(__file__).parents[1] / "cases"
DATA = str(CASES / "c00_data.csv")
COMMAND = [sys.executable, "-m", "dagsmith"]
POSIX_ONLY = pytest.mark.skipif(os.name != "posix", reason="needs signals, pipes or terminals")


def test_a_learnt_network_is_a_graph_to_score(run_json):
    learnt = run_json("learn", DATA, "--score", "bic", "-o", "n.json", "-o", "n.svg")
    assert learnt.keys() >= {"nodes", "bound", "max_parents", "status", "seconds", "calls", "trace"}
    assert (learnt["arcs"], learnt["edges"]) == ([["A", "C"], ["B", "C"], ["C", "D"]], [])
    assert json.loads(Path("n.json").read_text()) == learnt
    scored = run_json("score", DATA, "n.json", "--score", "bic")
    assert (scored["score"], list(scored["local"])) == (learnt["score"], learnt["nodes"])


def test_knowledge_flags_and_search_options(run_json):
    flags = ["--require", "E", "A", "--require", "E", "B", "--max-parents", "1"]
    learnt = run_json("learn", DATA, *flags, "--algorithm", "anneal", "--neighbourhood", "swap")
    assert {("E", "A"), ("E", "B")} <= set(map(tuple, learnt["arcs"]))
    assert (learnt["algorithm"], learnt["max_parents"]) == ("anneal", 1)


def test_a_proof_takes_solver_parameters_and_a_memory_limit(run_json, capsys):
    flags = ["learn", DATA, "--algorithm", "ilp", "--memory-limit", "8G", "--solver-parameter"]
    learnt = run_json(*flags, "separating/maxrounds", "3")
    assert (learnt["status"], learnt["bound"]) == ("optimal", learnt["score"])
    assert "variables" in learnt["details"]
    assert main([*flags, "separating/maxround", "3"]) == 2
    assert "separating/maxrounds" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["s.jkl", "s.pss.gz"])
def test_candidates_then_learn(run_json, name):
    written = run_json("candidates", DATA, "--score", "bic", "-o", name)
    assert (written["count"], written["complete"]) == (dagsmith.read_scores(name).count, True)
    assert run_json("learn", name)["score"] == pytest.approx(-2415.3193, abs=1e-4)


def test_a_partly_directed_result_is_a_graph_to_score_and_compare(run_json, capsys):
    flags = ["--algorithm", "pc", "--test", "x2", "--alpha", "0.01", "--max-given", "2"]
    learnt = run_json("learn", str(CASES / "t13_ties.csv"), *flags, "-o", "n.json", "-o", "n.csv")
    assert (learnt["arcs"], learnt["edges"]) == ([], [["P", "Q"], ["Q", "R"]])
    assert learnt["test_description"] == "x2 (alpha 0.01)"
    assert run_json("score", str(CASES / "t13_ties.csv"), "n.csv")["score"] == pytest.approx(
        learnt["score"]
    )
    assert run_json("compare", "n.json", "[P][R][Q|P:R]")["shd"] == 2
    assert main(["learn", str(CASES / "t13_ties.csv"), *flags]) == 0
    assert "P  --  Q" in capsys.readouterr().out


def test_a_hybrid_hands_flags_to_its_parts(run_json, capsys):
    flags = ["learn", DATA, "--algorithm", "hybrid", "--restrict", "gs", "--maximise", "hc"]
    plain, restarted = run_json(*flags), run_json(*flags, "--restarts", "9", "--max-given", "9")
    assert restarted["calls"] > plain["calls"]
    assert main([*flags, "--order", "A"]) == 2
    assert "hybrid has no --order" in capsys.readouterr().err


def test_each_kind_of_knowledge_has_a_flag(run_json):
    flags = "--adjacent A E --not-adjacent A B --ancestor E D --not-ancestor B D --before B A"
    more = "--tier E --tier D --independent A B C --polytree --parent-limit C 1 --max-arcs 3"
    learnt = run_json("learn", DATA, *flags.split(), *more.split(), "--knowledge-cost")
    assert (learnt["status"], learnt["arcs"]) == ("optimal", [["A", "C"], ["C", "D"], ["E", "A"]])
    assert learnt["knowledge_cost"] > 0


def test_enumerate_and_posteriors(run_json, capsys):
    flags = ["enumerate", DATA, "--score", "bic", "--best", "3", "--independences", "0"]
    listed = run_json(*flags, "-o", "list.json.gz", "--consensus", "c.json", "--consensus", "c.svg")
    assert (listed["count"], listed["complete"]) == (3, True)
    assert listed["networks"][0]["score"] == pytest.approx(-2415.3193)
    assert {"x": ["A"], "y": ["B"], "given": []} in listed["independences"]
    assert json.loads(gzip.decompress(Path("list.json.gz").read_bytes())) == listed
    assert run_json("compare", "c.json", "[A][B][C|A:B][D|C]")["shd"] == 0
    exact = run_json("posteriors", DATA, "--score", "bic")
    assert exact["consensus"]["arcs"] == listed["consensus"]["arcs"]
    assert main(flags) == 0
    assert "proved complete" in capsys.readouterr().out


def test_one_test(run_json):
    alone, given = (run_json("test", DATA, "A", "B", *more) for more in ([], ["--given", "C"]))
    assert (alone["df"], given["df"]) == (1, 2)
    assert given["p_value"] < 0.001 < alone["p_value"]


def test_describe(run_json):
    described = run_json("describe", DATA)
    first = {"name": "A", "kind": "discrete", "states": ["n", "y"], "missing": 0}
    assert (described["rows"], described["columns"][0]) == (800, first)
    assert run_json("describe", DATA, "--no-header")["columns"][0]["name"] == "V1"


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["score", DATA, "[A][C|A]"], "By node"),
        (["candidates", DATA, "-o", "s.jkl"], "parent sets for 5 variables"),
        (["--version"], "dagsmith 0."),
    ],
)
def test_readable_output(capsys, arguments, expected):
    assert main(arguments) == 0
    assert expected in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["learn", "absent.csv"], "absent.csv"),
        (["learn", "absent.csv", "-o", "n.xyz"], "n.xyz"),
        (["learn", "mine.csv", "-o", "mine.csv"], "it is an input"),
        (["candidates", "absent.csv", "-o", "nowhere/s.jkl"], "no folder"),
        (["learn", DATA, "--algorithm", "minob"], "did you mean 'minobs'"),
        (["learn", DATA, "--algorithm", "asobs", "--neighbourhood", "swap"], "neighbourhood"),
        (["learn", DATA, "--time-limit", "nan"], "time limit"),
        (["learn", DATA, "--require", "A", "\x1b[2J", "--forbid", "A", "\x1b[2J"], r"\x1b[2J"),
        ([], "usage"),
    ],
)
def test_bad_input_exits_with_two(capsys, arguments, message):
    Path("mine.csv").write_text("a\nx\ny\n")
    assert main(arguments) == 2
    out, err = capsys.readouterr()
    assert out == ""
    assert message in err


def test_help_names_every_choice_and_imports_nothing_heavy():
    shown = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "learn", "--help"],
        capture_output=True,
        text=True,
    )
    assert all(name in "".join(shown.stdout.split()) for name in [*ALGORITHMS, *SCORES])
    assert not any(heavy in shown.stderr for heavy in ("numpy", "numba", "polars", "rich"))


@POSIX_ONLY
def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    ended = subprocess.run([*COMMAND, "describe", DATA], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (ended.returncode, ended.stderr) == (141, b"")


@POSIX_ONLY
def test_ctrl_c_after_the_live_line_writes_the_best_so_far():
    screen, terminal = os.openpty()
    with subprocess.Popen(
        [*COMMAND, "learn", DATA, "--algorithm", "anneal", "--time-limit", "60", "-o", "n.json"],
        stdout=subprocess.DEVNULL,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
    ) as process:
        os.close(terminal)
        shown = b""
        while b"best score" not in shown:
            shown += os.read(screen, 4096)
        for _ in range(3):
            process.send_signal(signal.SIGINT)
            time.sleep(0.002)
    os.close(screen)
    assert process.returncode == 130
    assert json.loads(Path("n.json").read_text())["status"] == "interrupted"
