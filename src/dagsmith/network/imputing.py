"""A value for each missing cell, from the rest of its row."""

from collections.abc import Mapping

import numpy as np

from dagsmith.data.table import Column
from dagsmith.network.em import draw_missing
from dagsmith.network.network import Network
from dagsmith.network.rowwise import blocks, posteriors
from dagsmith.runtime.arrays import Floats


def impute_columns(
    network: Network, columns: Mapping[str, Column], seed: int | None
) -> dict[str, Floats]:
    """For each column with holes, their values: a state's number, or a number, or NaN if the row
    is impossible. With a `seed` they are drawn together; otherwise each is its best guess."""
    holes = {name: column.is_missing for name, column in columns.items() if column.missing}
    if not holes:
        return {}
    rows = np.flatnonzero(np.logical_or.reduce(list(holes.values())))
    partial = {name: each.with_values(each.values[rows]) for name, each in columns.items()}
    found, generator = np.empty((len(holes), len(rows))), np.random.default_rng(seed)
    for part, cells in blocks(network, partial, len(rows)):
        if seed is None:
            found[:, part] = _best_guesses(network, cells, list(holes))
        else:
            found[:, part] = _draws(network, cells, list(holes), int(generator.integers(2**62)))
    return {name: values[holes[name][rows]] for name, values in zip(holes, found, strict=True)}


def _best_guesses(network: Network, cells: Floats, names: list[str]) -> list[Floats]:
    """The likeliest state, or the mean."""
    marginals, log_evidence, _ = posteriors(network, network.layout, cells, names)
    marginals[log_evidence == -np.inf] = np.nan
    guesses, start = [], 0
    for variable in map(network.variables.__getitem__, names):
        own = marginals[:, start : start + (len(variable.states) or 2)]
        start += own.shape[1]
        if variable.bins:
            guesses.append(own @ np.array(variable.bins.centres))
        else:
            guesses.append(own.argmax(axis=1) + 0 * own[:, 0] if variable.states else own[:, 0])
    return guesses


def _draws(network: Network, cells: Floats, names: list[str], seed: int) -> list[Floats]:
    is_possible = posteriors(network, network.layout, cells, ())[1] > -np.inf
    drawn = draw_missing(network.layout, cells, seed)
    draws = []
    for variable in map(network.variables.__getitem__, names):
        values = drawn[network.places[variable.name]]
        if variable.bins:
            values = np.array(variable.bins.centres)[values.astype(int)]
        draws.append(np.where(is_possible, values, np.nan))
    return draws
