from pathlib import Path

import numpy as np
import pytest

from dagsmith import Graph, InputError, score

CASES = Path(__file__).parents[1] / "cases"
DATA = CASES / "c00_data.csv"
ARCS = [("A", "C"), ("B", "C"), ("C", "D")]


@pytest.mark.parametrize("graph", [ARCS, Graph(arcs=ARCS), "[A][B][C|A:B][D|C]"])
def test_an_unmentioned_column_is_a_node_without_parents(graph):
    scored = score(DATA, graph, score="bic")
    assert float(scored) == pytest.approx(-2415.3193, abs=1e-4)
    assert list(scored.local) == list("ABCDE")
    assert sum(scored.local.values()) == pytest.approx(scored.score)


def test_a_score_file_scores_the_sets_that_it_lists():
    scores = CASES / "s01_best_parents_cycle.jkl"
    assert score(scores, [(1, 0)]).local == {"0": -6, "1": -12, "2": -9, "3": -4}
    with pytest.raises(InputError, match="'3' has no finite score"):
        score(scores, [(0, 3)])


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (Graph(edges=map(tuple, ["AB", "BC", "CD", "DA"])), "no consistent extension"),
        (Graph("AZ"), "unknown variable 'Z'"),
    ],
)
def test_refusals(graph, message):
    with pytest.raises(InputError, match=message):
        score(DATA, graph)


@pytest.mark.parametrize("kinds", ["ddd", "dmd", "ccc", "dcc", "mcc"])
def test_the_order_of_rows_changes_no_digit(kinds):
    generator = np.random.default_rng(0)
    draw = {
        "d": lambda: generator.choice(list("abc"), 3000),
        "m": lambda: np.char.add("s", generator.integers(30, size=3000).astype(str)),
        "c": lambda: 1e6 + generator.normal(size=3000).round(1),
    }
    columns = {name: draw[kind]() for name, kind in zip("ABC", kinds, strict=True)}
    order = generator.permutation(3000)
    shuffled = {name: values[order] for name, values in columns.items()}
    assert score(columns, ARCS[:2]).local == score(shuffled, ARCS[:2]).local
    assert score(columns, ARCS[:2], score="bic") == score(shuffled, ARCS[:2], score="bic")
