import math
from pathlib import Path

import pytest

import dagsmith
from dagsmith import InputError
from tests.twins import discrete_sample, discrete_score, gaussian_bic, gaussian_sample

CASES = Path(__file__).parents[1] / "cases"
DISCRETE = discrete_sample(0, [2, 3, 2, 2, 3], 300)
GAUSSIAN = gaussian_sample(0, 4, 80)


@pytest.mark.parametrize(
    ("score", "expected"),
    [("loglik", -11.021133), ("bic", -23.004063), ("bdeu", -20.097818), ("k2", -18.303086)],
)
def test_unseen_configurations_count(score, expected):
    scored = dagsmith.score(CASES / "t11_unseen_parents.csv", "[A][B][Y|A:B]", score=score)
    assert scored.local["Y"] == pytest.approx(expected, abs=1e-6)


def test_seventy_parents_do_not_overflow():
    table = dagsmith.read_table(CASES / "t17_seventy_parents.csv")
    arcs = [(column.name, "y") for column in table.variables if column.name != "y"]
    local = {s: dagsmith.score(table, arcs, score=s).local["y"] for s in ("loglik", "bdeu", "bic")}
    assert local["loglik"] == 0
    assert local["bdeu"] == pytest.approx(-69.3147, abs=1e-4)
    assert local["bic"] == pytest.approx(-(2**70) * math.log(100) / 2)


def test_l0_charges_k_for_each_arc():
    arcs = [("v000", "v002"), ("v001", "v002")]
    loglik = dagsmith.score(GAUSSIAN, arcs, score="loglik").score
    assert dagsmith.score(GAUSSIAN, arcs, score=dagsmith.L0(k=3)).score == pytest.approx(loglik - 6)
    bic = dagsmith.score(GAUSSIAN, arcs, score="bic").local["v002"]
    assert bic == pytest.approx(gaussian_bic(GAUSSIAN, "v002", ["v000", "v001"]))


def test_only_the_default_score_has_a_prior():
    arcs = [("v000", "v001")]
    named = dagsmith.score(DISCRETE, arcs, score="BDeu", iss=3).score
    assert dagsmith.score(DISCRETE, arcs).score == pytest.approx(named - 1.5 * math.log(5))


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (DISCRETE, {"score": "bge"}, "for continuous columns"),
        (GAUSSIAN, {"score": "bdeu"}, "for discrete columns"),
        (DISCRETE, {"score": "bicc"}, "did you mean 'bic'"),
        (DISCRETE, {"score": "bic", "iss": 2}, "setting of bdeu"),
        (DISCRETE, {"iss": 0}, "above zero"),
        (DISCRETE, {"edge_penalty": math.nan}, "finite"),
        (DISCRETE, {"score": dagsmith.BIC}, "settings such as"),
    ],
)
def test_unsuitable_settings_are_refused(data, options, message):
    with pytest.raises(InputError, match=message):
        dagsmith.score(data, [], **options)


def test_a_users_own_score_finds_what_the_built_in_one_does():
    def own(child, parents, data):
        return discrete_score("bic", data, child, parents)

    wanted = dagsmith.learn(DISCRETE, score="bic").score
    assert dagsmith.learn(DISCRETE, score=own).score == pytest.approx(wanted)


def test_a_users_exception_reaches_the_caller():
    def own(child, parents, data):
        return 1 / (2 - len(parents))

    with pytest.raises(ZeroDivisionError):
        dagsmith.learn(DISCRETE, score=own)


def test_a_score_that_is_no_number_is_named():
    with pytest.raises(InputError, match=r"given \['v00.'\] is nan"):
        dagsmith.learn(DISCRETE, score=lambda child, parents, data: math.nan if parents else 0)
