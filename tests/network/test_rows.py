"""Predicting, the likelihood of rows, and sampling."""

import math
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import dagsmith
from tests.network import joint

CASES = Path(__file__).parents[1] / "cases"
SHAPES = [(6, 0), (0, 5), (3, 3)]


@pytest.mark.parametrize("shape", SHAPES)
def test_each_row_is_predicted_from_all_of_its_cells(shape):
    for seed in range(8):
        generator = np.random.default_rng(seed)
        network = joint.random_network(generator, *shape)
        rows = [joint.random_findings(generator, network, 0.6) for _ in range(8)]
        data = {name: [row.get(name) for row in rows] for name in network.order}
        logs = [math.log(joint.evidence_probability(network, row)) for row in rows]
        assert network.log_likelihood(data) == approx(logs, abs=1e-9)
        target = str(generator.choice(network.order))
        found = network.predict(data, target)
        for number, row in enumerate(rows):
            row.pop(target, None)
            truth = joint.marginal(list(joint.components(network, row, {})), network, target)
            if found.states:
                assert found.probabilities[number] == approx(list(truth.values()))
                assert found.values[number] == max(truth, key=truth.get)
            else:
                assert (found.values[number], found.sd[number] ** 2) == approx(
                    tuple(truth.values())
                )


def test_new_rows_are_read_by_the_network():
    arcs = [("A", "Y"), ("B", "Y")]
    network = dagsmith.fit(arcs, CASES / "t11_unseen_parents.csv", method="mle")
    found = network.predict(CASES / "t11_new_rows.csv", "Y")
    expected = [[0.75, 0.25, 0], [1 / 3] * 3, [0.525, 0.425, 0.05]]
    assert found.probabilities[[0, 1, 3]] == approx(np.array(expected))
    assert "column 'A' has 'a2' in row 3" in found.notes[0]
    with pytest.raises(dagsmith.InputError, match="'a2' in row 3"):
        network.log_likelihood(CASES / "t11_new_rows.csv")


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("share", [0, 0.3])
def test_samples_follow_the_posterior(shape, share):
    for seed in range(6):
        generator = np.random.default_rng(seed)
        network = joint.random_network(generator, *shape)
        do = joint.random_findings(generator, network, 0.15)
        given = joint.random_findings(generator, network, share)
        given = {name: value for name, value in given.items() if name not in do}
        parts, rows = list(joint.components(network, given, do)), 20_000
        for column in network.sample(rows, given, do, seed=seed).columns:
            truth = joint.marginal(parts, network, column.name)
            if column.states:
                shares = np.bincount(column.values, minlength=len(column.states)) / rows
                assert shares == approx(list(truth.values()), abs=0.02)
            else:
                error = 5 * math.sqrt(truth["variance"] / rows) + 1e-9
                assert column.values.mean() == approx(truth["mean"], abs=error)
                assert column.values.var() == approx(truth["variance"], rel=0.15, abs=1e-9)


def test_a_sample_depends_only_on_its_seed():
    network = dagsmith.read_network(CASES / "n05_order.xmlbif")
    first, again, other = (network.sample(50, seed=seed) for seed in (1, 1, 2))
    assert first.to_polars().equals(again.to_polars())
    assert not first.to_pandas().equals(other.to_pandas())


def test_written_rows_hold_no_formula_and_read_back(tmp_path):
    states = ("=1+1", "-5", "@x", "'=y")
    node = dagsmith.DiscreteNode("+name", states, (), np.full((1, 4), 0.25))
    rows = dagsmith.Network([node]).sample(100)
    for name in ("rows.csv", "rows.tsv.gz", "rows.parquet"):
        dagsmith.write(rows, tmp_path / name)
        again = dagsmith.read_table(tmp_path / name).to_polars()
        assert again["+name"].to_list() == rows.to_polars()["+name"].to_list()
    lines = set((tmp_path / "rows.csv").read_text().split())
    assert lines == {"'+name", "'=1+1", "-5", "'@x", "''=y"}
