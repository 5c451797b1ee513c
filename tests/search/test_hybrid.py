import itertools

import pytest

import dagsmith
from dagsmith import Hybrid, InputError, Oracle
from tests import twins

DATA = twins.discrete_sample(3, [2, 3] * 6, 500)


def forbidden_by(restrict):
    graph = dagsmith.learn(DATA, algorithm=restrict).graph
    joined = set(map(frozenset, [*graph.arcs, *graph.edges]))
    return [pair for pair in itertools.permutations(DATA, 2) if frozenset(pair) not in joined]


@pytest.mark.parametrize("restrict", ["pc", "gs", "mmpc"])
@pytest.mark.parametrize("maximise", ["auto", "ilp", "astar", "minobs", "hc", "ges", "chow-liu"])
def test_it_is_the_search_with_the_other_pairs_forbidden(restrict, maximise):
    result = dagsmith.learn(DATA, algorithm=Hybrid(restrict, maximise), score="bic")
    alone = dagsmith.learn(DATA, algorithm=maximise, score="bic", forbid=forbidden_by(restrict))
    assert result.score == pytest.approx(alone.score)
    assert (result.status, result.bound) == ("finished", None)
    assert any("proved" in note for note in result.notes) == (alone.status == "optimal")


@pytest.mark.parametrize(("name", "restrict"), [("mmhc", "mmpc"), ("rsmax2", "hiton-pc")])
def test_the_named_hybrids_are_settings_of_the_driver(name, restrict):
    named, built = (
        dagsmith.learn(DATA, algorithm=each) for each in (name, Hybrid(restrict, "tabu"))
    )
    assert (named.graph, named.calls) == (built.graph, built.calls)


def test_an_oracle_can_restrict_a_search_on_data():
    truth = dagsmith.Graph(arcs=[("v000", "v001"), ("v001", "v002")])
    graph = dagsmith.learn(DATA, algorithm="mmhc", test=Oracle(truth)).graph
    assert set() < set(map(frozenset, graph.arcs)) <= set(map(frozenset, truth.arcs))


def test_each_phase_must_be_of_its_kind():
    with pytest.raises(InputError, match="constraint-based algorithm, not hc"):
        Hybrid(restrict="hc")
    with pytest.raises(InputError, match="score-based algorithm, not pc"):
        Hybrid(maximise="pc")
