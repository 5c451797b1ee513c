from pathlib import Path

import polars as pl
import pytest

import dagsmith
from dagsmith import InputError, learn

CASES = Path(__file__).parents[1] / "cases"
DATA = CASES / "c00_data.csv"
SCORES = CASES / "s01_best_parents_cycle.jkl"


def test_every_export_exists():
    assert all(getattr(dagsmith, name).__name__ == name for name in dagsmith.__all__)
    assert not hasattr(dagsmith, "absent")


def test_finds_the_optimum_and_reports_each_improvement():
    seen = []
    result = learn(DATA, score="bic", require=[], forbid=[], callback=seen.append)
    assert result.graph.arcs == (("A", "C"), ("B", "C"), ("C", "D"))
    assert result.score == pytest.approx(-2415.3193, abs=1e-4)
    assert tuple(seen) == result.trace
    assert seen[-1].score == pytest.approx(result.score)
    assert "<svg" in result._repr_svg_()


def test_the_order_of_columns_changes_only_the_order_of_nodes():
    frame = pl.read_csv(DATA).select("D", "C", "A")
    result = learn(frame)
    assert result.graph.nodes == ("D", "C", "A")
    assert result.graph.arcs == learn(frame.select("A", "D", "C")).graph.arcs


def test_a_forbidden_direction_settles_the_cpdag(tmp_path):
    (tmp_path / "known.toml").write_text('forbid = [["C", "D"]]')
    result = learn(DATA, score="bic", knowledge=tmp_path / "known.toml")
    assert result.score == pytest.approx(-2418.2952, abs=1e-4)
    assert result.cpdag.arcs == (("C", "A"), ("C", "B"), ("D", "C"))
    assert result.cpdag.edges == (("A", "B"),)


def test_a_score_file_whose_best_sets_form_a_cycle():
    result = learn(SCORES)
    assert result.graph.arcs == (("0", "3"), ("1", "0"), ("2", "0"), ("2", "1"), ("2", "3"))
    assert (result.score, result.score_equivalent) == (-19, False)


def test_a_score_file_takes_knowledge_and_a_penalty():
    assert learn(SCORES, max_parents=0).score == -35
    assert learn(SCORES, edge_penalty=100).graph.arcs == ()
    assert learn(SCORES, start=[(3, 0)]).score == -19


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (CASES / "s03_no_dag.jkl", {}, "acyclic"),
        (SCORES, {"score": "bic"}, "data only"),
        (SCORES, {"all_discrete": True}, "do not apply"),
        (DATA, {"seed": -1}, "seed"),
        (DATA, {"knowledge": {"require": []}}, "Knowledge or a path"),
        ({"a": list("xy") * 50, "id": list(range(100))}, {"require": [("a", "id")]}, "left out"),
    ],
)
def test_refusals(source, options, message):
    with pytest.raises(InputError, match=message):
        learn(source, **options)
