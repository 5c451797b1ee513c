import math
from pathlib import Path

import numpy as np
import pytest

import dagsmith
from dagsmith.criteria.scorer import extension_pass, focus_on, local_score
from dagsmith.data.matrix import to_matrix
from tests.twins import gaussian_bic, gaussian_sample

CASES = Path(__file__).parents[1] / "cases"
DATA = gaussian_sample(0, 9, 60)
COLUMNS = list(DATA.values())


def bge(columns, child, parents, alpha_mu=1.0):
    """The ratio of two marginal likelihoods, each from a determinant."""
    values = np.array(columns)
    rows, prior = values.shape[1], alpha_mu / (alpha_mu + 1)
    posterior = prior * np.eye(len(values)) + (rows - 1) * np.cov(values)

    def marginal(nodes):
        size, freedom = len(nodes), 2 + len(nodes)
        gammas = sum(
            math.lgamma((rows + freedom - j) / 2) - math.lgamma((freedom - j) / 2)
            for j in range(size)
        )
        return (
            size / 2 * (math.log(alpha_mu / (rows + alpha_mu)) - rows * math.log(math.pi))
            + gammas
            + freedom / 2 * size * math.log(prior)
            - (rows + freedom) / 2 * np.linalg.slogdet(posterior[np.ix_(nodes, nodes)])[1]
        )

    return marginal([*parents, child]) - (marginal(parents) if parents else 0)


@pytest.mark.parametrize(("score", "twin"), [(dagsmith.BIC(), gaussian_bic), (dagsmith.BGe(), bge)])
def test_families_and_their_extensions_agree_with_the_formula(score, twin):
    criterion = score.bind(to_matrix(dagsmith.read_table(DATA)))
    generator, scorer, out = np.random.default_rng(0), criterion.scorers.get(), np.empty(9)
    for _ in range(60):
        child, *others = generator.permutation(9).tolist()
        parents, rest = others[: (count := generator.integers(8))], sorted(others[count:])
        focus_on(scorer, np.array(rest, np.int32))
        found = extension_pass(scorer, child, np.array(parents, np.int32), out)
        assert found == pytest.approx(twin(COLUMNS, child, parents), abs=1e-8)
        assert found == pytest.approx(local_score(criterion, child, parents), abs=1e-8)
        wanted = [twin(COLUMNS, child, [*parents, column]) for column in rest]
        assert out[rest] == pytest.approx(wanted, abs=1e-8)


@pytest.mark.parametrize("score", ["bic", "bge"])
def test_exact_relations_are_named_and_scores_stay_finite(score):
    result = dagsmith.learn(CASES / "t06_collinear.csv", score=score)
    assert math.isfinite(result.score)
    assert all(name in " ".join(result.notes) for name in ("x_copy", "x_f", "total"))


def test_more_columns_than_rows_limit_the_parents():
    result = dagsmith.learn(CASES / "t07_more_columns_than_rows.csv", score="bic")
    assert math.isfinite(result.score)
    assert max(len(result.graph.parents(node)) for node in result.graph.nodes) <= 10
    assert any("small sample" in note for note in result.notes)
