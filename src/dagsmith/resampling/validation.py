"""Cross-validation: how well each way to learn predicts rows that it has not seen."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

import numpy as np

from dagsmith.data.table import Column, Table
from dagsmith.graph.graph import Graph
from dagsmith.learning.driver import no_answer
from dagsmith.learning.learner import Learner
from dagsmith.network.estimates import Estimator
from dagsmith.network.fitting import fit_network
from dagsmith.network.network import Network
from dagsmith.runtime.arrays import Floats, Longs
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.run import Run


@dataclass(frozen=True, kw_only=True)
class Performance:
    """Of one method, over all the held-out rows."""

    method: str
    log_likelihood: float
    """The mean for a row, as a natural logarithm."""
    standard_error: float
    behind_best: float
    """How much lower `log_likelihood` is than that of the best method."""
    behind_best_error: float
    """The standard error of that, from the differences row by row."""
    prediction_errors: dict[str, float]
    """By target: the share misclassified, or the root mean squared error of a number."""
    arcs: float
    seconds: float
    """The means for a fold."""


@dataclass(frozen=True, kw_only=True)
class Validation:
    results: tuple[Performance, ...]
    """The best log-likelihood first."""
    folds: int
    rows: int
    notes: tuple[str, ...] = field(default=(), repr=False)

    @property
    def best(self) -> Performance:
        return self.results[0]


class _Trial(NamedTuple):
    table: Table
    fold_of: Longs
    methods: Mapping[str, Learner | Graph]
    targets: Sequence[str]


class _Outcome(NamedTuple):
    log_likelihoods: Floats
    losses: list[Floats]  # By target and row; NaN where the target is missing.
    arcs: int
    seconds: float


def cross_validate(
    table: Table,
    methods: Mapping[str, Learner | Graph],
    targets: Sequence[str],
    folds: int,
    seed: int,
    run: Run,
    report: Callable[[int], None],
) -> Validation:
    """Every method gets the same folds. A graph is only fitted, with the default smoothing."""
    table.check_names(targets)
    if folds > table.rows or table.rows - math.ceil(table.rows / folds) < 2:
        raise InputError(f"{table.rows:,} rows are too few for {folds:,} folds")
    fold_of = np.random.default_rng(seed).permutation(table.rows) % folds
    trial = _Trial(table.in_canonical_order(), fold_of, methods, targets)
    tasks = list(product(range(folds), methods))
    outcomes: dict[tuple[int, str], _Outcome] = {}
    run.supervise(
        lambda: outcomes.update(run.spread(_hold_out, trial, tasks)), lambda: report(len(outcomes))
    )
    if len(outcomes) < len(tasks):
        raise no_answer(run)
    by_method = {name: [outcomes[fold, name] for fold in range(folds)] for name in methods}
    logs = {
        name: np.concatenate([each.log_likelihoods for each in own])
        for name, own in by_method.items()
    }
    ranked = sorted(methods, key=lambda name: -logs[name].mean())
    results = (
        _performance(name, by_method[name], logs[name], logs[ranked[0]], trial) for name in ranked
    )
    return Validation(results=tuple(results), folds=folds, rows=table.rows, notes=table.notes)


def _hold_out(trial: _Trial, task: tuple[int, str], run: Run) -> _Outcome:
    fold, method = task[0], trial.methods[task[1]]
    is_held_out = trial.fold_of == fold
    training, held_out = (
        trial.table.take(np.flatnonzero(is_held_out == wanted)) for wanted in (False, True)
    )
    if isinstance(method, Graph):
        network = fit_network(training, method)
    else:
        network = method.learn_to_the_end(training, run).fit(Estimator())
    seconds = run.clock.seconds
    losses = [_losses(network, held_out, held_out[name]) for name in trial.targets]
    logs = network.log_likelihood(held_out) - _log_widths(network, trial.table)[is_held_out]
    return _Outcome(logs, losses, len(network.graph.arcs), seconds)


def _log_widths(network: Network, table: Table) -> Floats:
    """By row: what turns the probability of its intervals into a density of its numbers, so that
    methods which cut differently, or not at all, can be compared."""
    total = np.zeros(table.rows)
    for name, variable in network.variables.items():
        if variable.bins and not table[name].states:
            numbers, cuts = table[name].values, variable.bins.cuts
            margin = (np.nanmax(numbers) - np.nanmin(numbers)) / table.rows
            edges = [
                min(np.nanmin(numbers), cuts[0]) - margin,
                *cuts,
                max(np.nanmax(numbers), cuts[-1]) + margin,
            ]
            total += np.append(np.log(np.diff(edges)), 0)[variable.bins.codes(numbers)]
    return total


def _losses(network: Network, held_out: Table, truth: Column) -> Floats:
    prediction = network.predict(held_out, truth.name)
    if prediction.probabilities is None or not truth.states:
        return (prediction.values - truth.values) ** 2
    is_wrong = prediction.probabilities.argmax(axis=1) != truth.values
    return np.where(truth.is_missing, np.nan, is_wrong)


def _performance(
    name: str, outcomes: Sequence[_Outcome], logs: Floats, best_logs: Floats, trial: _Trial
) -> Performance:
    errors = {}
    for place, target in enumerate(trial.targets):
        loss = float(np.nanmean(np.concatenate([each.losses[place] for each in outcomes])))
        errors[target] = loss if trial.table[target].states else math.sqrt(loss)
    return Performance(
        method=name,
        log_likelihood=float(logs.mean()),
        standard_error=_standard_error(logs),
        behind_best=float((best_logs - logs).mean()),
        behind_best_error=_standard_error(best_logs - logs),
        prediction_errors=errors,
        arcs=float(np.mean([each.arcs for each in outcomes])),
        seconds=float(np.mean([each.seconds for each in outcomes])),
    )


def _standard_error(values: Floats) -> float:
    return float(values.std(ddof=1) / math.sqrt(len(values)))
