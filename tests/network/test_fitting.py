import json
import math
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import dagsmith
from dagsmith import InputError
from tests.network import joint

CASES = Path(__file__).parents[1] / "cases"
FORMATS = [".json", ".bif", ".xmlbif", ".net", ".xdsl", ".uai"]


def test_unseen_parents_are_uniform_and_reported():
    arcs, data = [("A", "Y"), ("B", "Y")], CASES / "t11_unseen_parents.csv"
    plain, smoothed = dagsmith.fit(arcs, data, method="mle"), dagsmith.fit(arcs, data)
    for network in (plain, smoothed):
        assert network["Y"].table[3] == approx([1 / 3] * 3)
        assert any("unseen" in note and "A=a1, B=b1" in note for note in network.notes)
    assert plain["Y"].table.min() == 0 < smoothed["Y"].table.min()
    assert dagsmith.fit(arcs, data, iss=1e9)["Y"].table == approx(np.full((4, 3), 1 / 3))


def test_a_regression_with_either_divisor():
    for method, variance in (("mle", 1.04986), ("bayes", 1.06046)):
        node = dagsmith.fit("[a][b][c|a:b][d|c]", CASES / "t14_units.csv", method=method)["c"]
        assert node.coefficients[0] == approx([-0.08160, 1.04389, 0.95923], abs=1e-5)
        assert node.variances[0] == approx(variance, abs=1e-5)


def test_a_huge_table_is_refused_before_it_is_made():
    arcs = json.loads((CASES / "t17_seventy_parents.json").read_text())["required"]
    with pytest.raises(InputError, match=r"'y' would have 2\^70 rows"):
        dagsmith.fit(arcs, CASES / "t17_seventy_parents.csv")


def test_rare_and_flat_groups_are_named_and_keep_a_variance():
    network = dagsmith.fit("[x][group][y|x:group]", CASES / "t18_mixed_rare_group.csv")
    assert network["y"].variances.min() > 1e-4
    notes = " ".join(network.notes)
    assert "too few rows in (group=c)" in notes and "exactly in (group=d)" in notes


@pytest.mark.parametrize("suffix", FORMATS)
def test_awkward_states_can_be_asked_after_a_round_trip(tmp_path, suffix):
    arcs = [("size", "band"), ("band", "mark")]
    fitted = dagsmith.fit(arcs, CASES / "t10_awkward_states.csv", method="mle")
    dagsmith.write(fitted, tmp_path / f"n{suffix}")
    network = dagsmith.read_network(tmp_path / f"n{suffix}")
    assert network.query("band", {"size": "<5"})["band"]["(0, 5]"] == approx(55 / 67, abs=1e-12)
    assert network.query("band", {"size": ">=7.5"}).given == {"size": ">=7.5"}


@pytest.mark.parametrize("algorithm", ["auto", "pc", "ges"])
def test_any_result_is_fitted_with_its_lone_nodes(tmp_path, algorithm):
    result = dagsmith.learn(CASES / "t01_constant_columns.csv", algorithm=algorithm)
    dagsmith.write(result, tmp_path / "n.bif")
    network = dagsmith.read_network(tmp_path / "n.bif")
    assert network.query("coin").marginals == dagsmith.fit(result).query("coin").marginals


def test_one_column_makes_a_network():
    network = dagsmith.fit([], CASES / "t20_one_column.csv", method="mle")
    assert network.query("a")["a"]["x"] == 0.25


def test_a_graph_with_no_extension_is_refused():
    square = dagsmith.Graph(edges=zip("ABCD", "BCDA", strict=True))
    with pytest.raises(InputError, match="no consistent extension"):
        dagsmith.fit(square, CASES / "c00_data.csv")


@pytest.mark.parametrize("shape", [(5, 0), (0, 4), (2, 3)])
def test_em_climbs_to_a_peak_of_the_likelihood(shape):
    generator = np.random.default_rng(3)
    truth = joint.random_network(generator, *shape)
    whole = truth.sample(1500)
    holed = []
    for column in whole.columns:
        hole = -1 if column.states else math.nan
        holed.append(
            column.with_values(np.where(generator.random(1500) < 0.3, hole, column.values))
        )
    table = dagsmith.Table(tuple(holed), whole.rows)
    fitted = dagsmith.fit(truth.graph, table, method="mle")
    assert "estimated by EM, which settled" in " ".join(fitted.notes)
    rivals = truth, dagsmith.fit(truth.graph, whole, method="mle")
    peak = fitted.log_likelihood(table).sum()
    assert all(rival.log_likelihood(table).sum() < peak for rival in rivals)


@pytest.mark.parametrize("arity", [2, 5, 6])
def test_a_long_table_is_counted_as_a_loop_would(arity):
    codes = np.random.default_rng(0).integers(arity, size=(6001, 3))
    counts = np.zeros((arity,) * 3)
    for row in codes:
        counts[*row] += 1
    network = dagsmith.fit([("V1", "V3"), ("V2", "V3")], codes, method="mle")
    expected = counts / counts.sum(axis=2, keepdims=True)
    assert network["V3"].table == approx(expected.reshape(-1, arity))


def test_a_network_reads_new_rows_with_the_unit_that_it_was_fitted_on():
    lengths = [row * 0.5 for row in range(40)]
    written = {"length": [f"{each} mm" for each in lengths]}
    network = dagsmith.fit([], written)
    assert network.log_likelihood(written) == approx(network.log_likelihood({"length": lengths}))


def test_the_end_of_a_new_cell_is_not_taken_for_a_unit():
    network = dagsmith.fit([], {"length": [row * 0.5 for row in range(40)]})
    small = network.log_likelihood({"length": [1.2e-05]})
    assert small == approx(network.log_likelihood(np.array([(1.2e-05,)], [("length", float)])))
    for slip in ("2k", "1O5"):
        with pytest.raises(InputError, match=slip):
            network.log_likelihood({"length": [slip]})
