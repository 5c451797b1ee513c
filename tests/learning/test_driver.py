import threading
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

from dagsmith import InputError, learn
from tests import twins

DATA = Path(__file__).parents[1] / "cases" / "c00_data.csv"


@dataclass(frozen=True)
class Idle:
    """Finds nothing, until it is stopped."""

    name = "idle"

    def search(self, problem, run, best):
        while not run.stopped:
            time.sleep(0.001)


@dataclass(frozen=True)
class Claim:
    """Offers one network, with a score that is too good to be true."""

    name = "claim"
    parents: tuple

    def search(self, problem, run, best):
        best.offer(0.0, self.parents)


def test_a_stop_at_once_gives_the_required_arcs():
    result = learn(DATA, algorithm=Idle(), require=[("E", "A")], time_limit=1e-6)
    assert (result.status, result.graph.arcs) == ("time_limit", (("E", "A"),))


def test_a_stop_at_once_gives_the_starting_graph():
    result = learn(DATA, algorithm=Idle(), start="[C][D|C]", time_limit=1e-6)
    assert result.graph.arcs == (("C", "D"),)


def test_the_callback_stops_the_run_from_the_calling_thread():
    seen = []

    def stop(progress):
        seen.append((threading.current_thread(), progress))
        return True

    result = learn(DATA, algorithm=Idle(), callback=stop)
    assert result.status == "interrupted"
    assert seen == [(threading.current_thread(), result.trace[0])]


def test_ctrl_c_gives_a_result():
    def press(_):
        raise KeyboardInterrupt

    assert learn(DATA, algorithm=Idle(), callback=press).status == "interrupted"


def test_the_score_is_recomputed():
    result = learn(DATA, score="bic", algorithm=Claim(((), (), (0, 1), (2,), ())))
    assert result.score == pytest.approx(-2415.3193, abs=1e-4)


@pytest.mark.parametrize(
    ("parents", "message"),
    [(((1,), (0,), (), (), ()), "cycle"), (((), (), (), (2,), ()), "C -> D is forbidden")],
)
def test_a_wrong_answer_is_never_returned(parents, message):
    with pytest.raises(RuntimeError, match=message):
        learn(DATA, algorithm=Claim(parents), forbid=[("C", "D")])


@pytest.mark.parametrize(
    ("start", "message"),
    [([("C", "D")], "C -> D is forbidden"), ([("c", "D")], "did you mean 'C'")],
)
def test_the_starting_graph_is_checked(start, message):
    with pytest.raises(InputError, match=message):
        learn(DATA, start=start, forbid=[("C", "D")])


def test_annealing_starts_from_a_climb_where_scores_are_slow(monkeypatch):
    monkeypatch.setattr("dagsmith.search.order.anneal._SLOW_SWEEP", 0)
    table = twins.discrete_sample(1, [2, 3] * 6, 300)
    climbed, annealed = (learn(table, algorithm=each) for each in ("tabu", "anneal"))
    scores = [[step.score for step in each.trace] for each in (climbed, annealed)]
    assert scores[1][: len(scores[0])] == scores[0] and annealed.score >= climbed.score
