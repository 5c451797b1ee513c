from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import dagsmith

CASES = Path(__file__).parents[1] / "cases"


def test_leaving_one_out_is_what_a_loop_gives():
    frame, graph = pd.read_csv(CASES / "t14_units.csv").head(25), "[a][b][c|a:b][d|c]"
    logs, misses = [], []
    for row in frame.index:
        network = dagsmith.fit(graph, frame.drop(row))
        logs.append(network.log_likelihood(frame.loc[[row]])[0])
        misses.append(network.predict(frame.loc[[row]], "c").values[0] - frame.c[row])
    found = dagsmith.validate(frame, graph=graph, target="c", folds=25).best
    assert found.log_likelihood == approx(np.mean(logs))
    assert found.prediction_errors["c"] == approx(np.sqrt(np.mean(np.square(misses))))


def test_methods_are_ranked_on_the_same_folds():
    found = dagsmith.validate(
        CASES / "c00_data.csv", algorithm=["hc", "pc"], score=["bic", "bdeu"], graph="[A]",
        target="D", folds=4,
    )  # fmt: skip
    assert len(found.results) == 5 and found.best.behind_best == 0
    empty = found.results[-1]
    assert empty.method == "[A]" and empty.behind_best > 5 * empty.behind_best_error
    assert found.best.prediction_errors["D"] < empty.prediction_errors["D"]


def test_too_many_folds_are_refused():
    with pytest.raises(dagsmith.InputError, match="too few for 30 folds"):
        dagsmith.validate(CASES / "t20_one_column.csv", folds=30)
