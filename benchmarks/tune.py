"""Tuning the annealer's schedule with Optuna (`pip install optuna`).

python -m benchmarks.tune TABLE...

Give tables that no other benchmark reports; a network file stands for 500 rows drawn from it. The
loss is the mean gap to the best score seen, for each variable, after a fixed amount of work. The
best trial is then run again on fresh seeds, beside the settings in the source.
"""

import argparse
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import numpy as np
import optuna

import dagsmith
from benchmarks.measure import print_heading, print_row
from dagsmith.runtime.steps import SECOND
from dagsmith.search.order import anneal, space

RANGES = {
    "_FIRST_SWEEPS": (2.0, 40.0), "_GROWTH": (1.05, 2.0), "_PATIENCE": (1, 8),
    "_COLD": (0.01, 0.15), "_WARM": (0.15, 1.5), "_HOT": (1.5, 12.0),
}  # fmt: skip


@contextmanager
def schedule(settings, work):
    with (
        mock.patch.multiple(anneal, **settings),
        mock.patch.object(space, "usual_work", lambda _: work * SECOND),
    ):
        yield


def scores_a_variable(tables, settings, seeds, work):
    def search(job):
        table, seed = job
        found = dagsmith.learn(table, algorithm="anneal", seed=seed, threads=1)
        return found.score / len(table.names)

    with schedule(settings, work), ThreadPoolExecutor(2) as pool:
        found = list(pool.map(search, [(table, seed) for table in tables for seed in seeds]))
    return np.reshape(found, (len(tables), len(seeds)))


def local_scores(path):
    if ".bif" in path.suffixes:
        return dagsmith.candidate_sets(dagsmith.read_network(path).sample(500), budget=100)
    return dagsmith.candidate_sets(path, header=False, all_discrete=True, budget=300)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--trials", type=int, default=60)
    parser.add_argument("--work", type=float, default=0.5, help="nominal seconds for each search")
    options = parser.parse_args()
    tables = [local_scores(path) for path in options.tables]
    present = {name: getattr(anneal, name) for name in RANGES}

    def objective(trial):
        settings = {
            name: (trial.suggest_int if isinstance(low, int) else trial.suggest_float)(
                name, low, high, log=True
            )
            for name, (low, high) in RANGES.items()
        }
        return scores_a_variable(tables, settings, [trial.number], options.work).mean()

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=0))
    study.enqueue_trial(present)
    study.optimize(objective, options.trials)
    rivals = {"In the source": present, "Best trial": study.best_params}
    found = [
        scores_a_variable(tables, each, range(1000, 1008), options.work) for each in rivals.values()
    ]
    best = np.max(found, axis=(0, 2))[:, None]
    print_heading("Settings", *RANGES, "Gap a variable", "Standard error")
    for (label, settings), scores in zip(rivals.items(), found, strict=True):
        gaps = (best - scores).mean(axis=0)
        values = (f"{settings[name]:.3g}" for name in RANGES)
        print_row(
            label, *values, f"{gaps.mean():.4f}", f"{gaps.std(ddof=1) / len(gaps) ** 0.5:.4f}"
        )


if __name__ == "__main__":
    main()
