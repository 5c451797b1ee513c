"""On a real scheduler, with worker processes on loopback."""

import json
import socket
from pathlib import Path

import psutil
import pytest
from distributed import Client, LocalCluster

import dagsmith
from dagsmith import studies
from dagsmith.cli.main import main
from tests.twins import discrete_sample

DATA = Path(__file__).parents[1] / "cases" / "c00_data.csv"
WIDE = discrete_sample(0, [2, 3] * 10, 300)


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster, set_as_default=False) as connected,
    ):
        yield connected


def jobs_run(client):
    return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_the_bootstrap_and_validation_equal_the_local_ones(client):
    options = {"replicates": 8, "algorithm": "hc"}
    here = dagsmith.bootstrap(WIDE, **options)
    before = jobs_run(client)
    there = dagsmith.bootstrap(WIDE, cluster=client, **options)
    assert jobs_run(client) - before == 1 + 9  # The data, and then the table and each replicate.
    assert there.probabilities.arcs == here.probabilities.arcs
    here, there = (
        dagsmith.validate(DATA, algorithm="hc", folds=3, target="D", cluster=each).best
        for each in (None, client)
    )
    assert (there.log_likelihood, there.arcs) == (here.log_likelihood, here.arcs)


@pytest.mark.parametrize("budget", [None, 20])
def test_candidate_sets_equal_the_local_ones(client, budget):
    def listed(cluster):
        table = dagsmith.candidate_sets(WIDE, budget=budget, max_parents=3, cluster=cluster)
        return table.complete, {
            (child, families.members(row)): round(score, 6)
            for child, families in enumerate(table.families)
            for row, score in enumerate(families.scores.tolist())
        }

    assert listed(client) == listed(None)


def test_islands_equal_the_local_ones_and_are_no_worse_than_one_search(client):
    options = {"algorithm": "hc"}
    alone, here = dagsmith.learn(WIDE, **options), dagsmith.learn(WIDE, islands=3, **options)
    there = dagsmith.learn(WIDE, islands=3, cluster=client, **options)
    assert there.graph == here.graph and there.details["islands"] == 3
    assert there.score >= alone.score
    assert dagsmith.learn(WIDE, cluster=client, **options).graph == alone.graph


def test_a_study_equals_the_local_one(client, tmp_path):
    def figures(folder, cluster):
        found = studies.who_learns_better(
            DATA.with_name("n01_table_on_child.bif"), tmp_path / folder, algorithms=["hc", "pc"],
            samples=2, ratios=[2, 50], cluster=cluster,
        )  # fmt: skip
        return sorted((each["shd_per_arc"], each["log_calls"]) for each in found.summary)

    before = jobs_run(client)
    assert figures("there", client) == figures("here", None)
    assert jobs_run(client) - before == 1 + 16


def test_an_island_proves_for_all():
    result = dagsmith.learn(DATA, islands=2)
    assert (result.status, result.bound) == ("optimal", dagsmith.learn(DATA).score)


def test_the_command_line_takes_an_address(client, capsys):
    arguments = ["bootstrap", str(DATA), "--algorithm", "hc", "--json", "-n", "1000000"]
    assert main([*arguments, "--time-limit", "2", "--cluster", client.scheduler.address]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["status"] == "time_limit" and found["replicates"] > 0


def test_an_address_with_no_scheduler_is_named(monkeypatch):
    monkeypatch.setattr("dagsmith.runtime.cluster._CONNECTING_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(dagsmith.InputError, match="cannot reach a Dask scheduler"):
            dagsmith.bootstrap(DATA, cluster=f"tcp://127.0.0.1:{silent.getsockname()[1]}")


def test_a_worker_killed_in_the_middle_changes_nothing(client):
    victims = [min(client.run(lambda: psutil.Process().pid).values())]

    def progress(done):
        if done >= 10 and victims:
            psutil.Process(victims.pop()).kill()

    options = {"replicates": 60, "algorithm": "hc"}
    there = dagsmith.bootstrap(WIDE, cluster=client, progress=progress, **options)
    assert not victims and there.replicates == 60
    assert there.probabilities.arcs == dagsmith.bootstrap(WIDE, **options).probabilities.arcs
