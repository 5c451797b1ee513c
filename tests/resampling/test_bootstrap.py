import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import dagsmith
from dagsmith.resampling.bootstrap import average_classes, significance_threshold

CASES = Path(__file__).parents[1] / "cases"
DATA = CASES / "c00_data.csv"


@pytest.mark.parametrize("algorithm", ["anneal", "tabu", "pc", "mmhc"])
def test_true_arcs_are_strong(algorithm):
    found = dagsmith.bootstrap(DATA, replicates=12, algorithm=algorithm)
    assert found.graph.arcs == (("A", "C"), ("B", "C"), ("C", "D"))
    assert (found.replicates, found.status) == (12, "finished")
    assert found.strength["A", "C"] == found.strength["C", "A"] == 1
    assert found.direction["A", "C"] + found.direction["C", "A"] == approx(1)
    assert found.direction["A", "C"] > 0.5


def test_threads_and_the_order_of_rows_and_columns_change_nothing():
    frame = pd.read_csv(DATA).head(120)
    first = dagsmith.bootstrap(frame, replicates=10, algorithm="hc", threads=1)
    second = dagsmith.bootstrap(frame.iloc[::-1, ::-1], replicates=10, algorithm="hc", threads=3)
    assert first.probabilities.arcs == second.probabilities.arcs
    other = dagsmith.bootstrap(frame, replicates=10, algorithm="hc", seed=1)
    assert first.probabilities.arcs != other.probabilities.arcs


@pytest.mark.parametrize("known", [{"forbid": [("C", "D")]}, {"tiers": [["D"], ["C"], ["A", "B"]]}])
def test_the_average_obeys_the_knowledge(known):
    found = dagsmith.bootstrap(DATA, replicates=8, **known)
    assert ("D", "C") in found.graph.arcs
    assert not dagsmith.Knowledge(**known).breaches(found.graph)


def test_an_arc_that_would_close_a_cycle_is_reported():
    case = json.loads((CASES / "g04_average_has_cycle.json").read_text())
    graphs = [dagsmith.Graph(case["nodes"], arcs) for arcs in case["dags"]]
    consensus = average_classes(tuple(case["nodes"]), graphs).consensus(0.5)
    assert consensus.graph.arcs == (("A", "B"), ("B", "C"))
    assert consensus.left_out == (("C", "A"),)


def test_the_threshold_is_the_best_fit_in_the_l1_norm():
    generator, grid = np.random.default_rng(0), np.linspace(0, 1, 2001)
    for _ in range(20):
        strengths = np.sort(generator.beta(0.3, 0.5, 30))
        distribution = np.searchsorted(strengths, grid, side="right") / 30
        noise = min(range(1, 31), key=lambda count: abs(distribution - count / 30).sum())
        assert significance_threshold(strengths) == strengths[noise - 1]


def test_an_interrupt_averages_what_is_finished():
    interrupts = [KeyboardInterrupt()]

    def progress(done):
        if done >= 3 and interrupts:
            raise interrupts.pop()

    found = dagsmith.bootstrap(DATA, replicates=100_000, algorithm="hc", progress=progress)
    assert found.status == "interrupted" and 3 <= found.replicates < 100_000
    assert "replicates were finished" in found.notes[-1]


def test_repeated_rows_do_not_join_unrelated_columns():
    noise = np.random.default_rng(0).integers(5, size=(300, 7))
    assert not dagsmith.bootstrap(noise, replicates=10).graph.arcs
    assert dagsmith.bootstrap(noise, replicates=10, score="bdeu").graph.arcs
