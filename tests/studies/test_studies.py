import csv
import json
from pathlib import Path

import numpy as np
import pytest

import dagsmith
from dagsmith import studies
from dagsmith.cli.main import main

CASES = Path(__file__).parents[1] / "cases"


class NoArcs:
    name = "no-arcs"

    def search(self, problem, run, best):
        best.count(1)


def runs(folder):
    return list(csv.DictReader((folder / "runs.csv").read_text().splitlines()))


def test_the_anytime_study_measures_from_the_proved_optimum(tmp_path):
    data = CASES / "c00_data.csv"
    found = studies.anytime(
        data, tmp_path, algorithms=["dp", NoArcs()], seeds=2, cutoffs=[30], scores=["bic"]
    )
    empty, optimum = dagsmith.score(data, [], score="bic").score, -2415.3193
    assert [(each["algorithm"], each["percent"]) for each in found.summary] == [
        ("dp", 0),
        ("no-arcs", pytest.approx(100 * (optimum - empty) / -optimum, rel=1e-5)),
    ]
    assert "small networks, bic scores" in found.report and " opt " in found.report
    assert len(runs(tmp_path)) == 3 and all(path.stat().st_size for path in found.outputs)


def test_an_unproved_best_is_never_called_optimal(tmp_path):
    (tmp_path / "known.csv").write_text("Instance;best_known\ns01_best_parents_cycle;-19,0\n")
    found = studies.anytime(
        CASES / "s01_best_parents_cycle.jkl", tmp_path / "out", algorithms="anneal", seeds=1,
        cutoffs=[0.3], best_known=tmp_path / "known.csv",
    )  # fmt: skip
    assert found.report.splitlines()[-2].split() == ["s01_best_parents_cycle*", "4", "9", "best"]


def test_a_study_resumes_after_a_kill(tmp_path, capsys):
    command = ["study", "who-learns-better", str(CASES / "n01_table_on_child.bif"), "--json"]
    command += ["--samples", "2", "--ratios", "0.5", "200", "-o", str(tmp_path)]
    command += ["--algorithm", "hc", "--algorithm", f"{__name__}:NoArcs", "--algorithm", "pc"]
    assert main(command) == 0
    first, whole = json.loads(capsys.readouterr().out), runs(tmp_path)
    assert len(whole) == 2 * 2 * 2 * 3
    content = (tmp_path / "runs.csv").read_bytes()
    (tmp_path / "runs.csv").write_bytes(content[: content.index(b"\n", len(content) // 2) - 5])
    assert main(command) == 0
    again = json.loads(capsys.readouterr().out)
    assert runs(tmp_path)[:5] == whole[:5] and len(runs(tmp_path)) == len(whole)
    distances = [[each["shd_per_arc"] for each in run["summary"]] for run in (first, again)]
    assert distances[0] == distances[1]
    large = {
        each["algorithm"]: each["shd_per_arc"] for each in first["summary"] if each["ratio"] > 1
    }
    assert large["pc"] == 0 < large[f"{__name__}:NoArcs"] == 1
    assert (
        "constraint-based is lower than score-based in 1 of 1"
        in (tmp_path / "report.txt").read_text()
    )


def test_another_table_in_the_folder_is_left_alone(tmp_path):
    (tmp_path / "runs.csv").write_text("mine,yours\n1,2")
    with pytest.raises(dagsmith.InputError, match="not the table of this study"):
        studies.who_learns_better(CASES / "n01_table_on_child.bif", tmp_path)
    assert (tmp_path / "runs.csv").read_text() == "mine,yours\n1,2"


def test_the_climate_study_finds_a_teleconnection(tmp_path):
    generator = np.random.default_rng(0)
    names = ["t_lon-150_lat0", "t_lon-140_lat10", "t_lon60_lat0", "t_lon0_lat60"]
    columns = dict(zip(names, generator.normal(size=(4, 300)), strict=True))
    columns["t_lon60_lat0"] += 2 * columns["t_lon-150_lat0"]
    [found] = studies.climate(columns, tmp_path, algorithms=["hc"]).summary
    assert (found["arcs"], found["long arcs"], found["far cells moved"]) == (1, 1, 1)
    assert (tmp_path / "hc.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(dagsmith.InputError, match="'depth' has no place"):
        studies.climate(columns | {"depth": generator.normal(size=300)}, tmp_path)
