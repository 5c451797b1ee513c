import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.utils.estimator_checks import check_estimator

from dagsmith.estimators import BayesianNetworkClassifier, BayesianNetworkRegressor


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("kind", [BayesianNetworkClassifier, BayesianNetworkRegressor])
def test_the_checks_of_scikit_learn(kind):
    outcomes = check_estimator(kind("hc"), on_fail=None)
    assert len(outcomes) > 40
    assert [(e["check_name"], e["exception"]) for e in outcomes if e["status"] == "failed"] == []


def test_a_frame_of_text_numbers_and_holes():
    generator = np.random.default_rng(0)
    size, colour = generator.normal(size=400), generator.choice(["red", "blue"], 400)
    label = pd.Series(np.where((size > 0) & (colour == "red"), "yes", "no"), name="ripe")
    frame = pd.DataFrame({"size": size, "colour": colour}).mask(generator.random((400, 2)) < 0.05)
    assert cross_val_score(BayesianNetworkClassifier(), frame, label, cv=2).min() > 0.9
    fitted = BayesianNetworkClassifier().fit(frame, label)
    assert fitted.network_.graph.parents("ripe") == ("colour", "size")
