"""Likelihood weighting (Fung and Chang 1990), for questions too large for exact inference."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from dagsmith.graph.trails import reach
from dagsmith.network.model import Model
from dagsmith.network.sampling import Draws, draw_rows
from dagsmith.runtime.arrays import Floats
from dagsmith.runtime.errors import InputError

_CELLS_A_BATCH = 2**24


@dataclass(frozen=True)
class Weighted:
    """Draws of some nodes, with weights that sum to one."""

    draws: Draws
    weights: Floats
    log_evidence: float

    @property
    def effective_samples(self) -> float:
        return float(1 / (self.weights @ self.weights))

    def marginal(self, name: str, arity: int) -> tuple[Floats, Floats]:
        """The probabilities or the mean and variance, and the standard errors of all but that."""
        draws, squares = self.draws[name], self.weights**2
        if not arity:
            mean = self.weights @ draws
            spreads = (draws - mean) ** 2
            return np.array([mean, self.weights @ spreads]), np.sqrt([squares @ spreads])
        shares, own = np.array(
            [np.bincount(draws, each, arity) for each in (self.weights, squares)]
        )
        variances = own * (1 - shares) ** 2 + (squares.sum() - own) * shares**2
        # Where one draw holds most of the weight that formula gives zero. A count of the
        # effective samples, with one more for and against, does not.
        count = self.effective_samples
        smoothed = (shares * count + 1) / (count + 2)
        return shares, np.sqrt(np.maximum(variances, smoothed * (1 - smoothed) / (count + 2)))


def weigh(
    model: Model,
    targets: Sequence[str],
    given: Mapping[str, float],
    forced: Mapping[str, float],
    samples: int,
    seed: int,
) -> Weighted:
    needed = reach(lambda name: () if name in forced else model[name].parents, [*targets, *given])
    generator, batch = np.random.default_rng(seed), max(_CELLS_A_BATCH // (len(needed) + 1), 1)
    kept, logs = [], []
    for start in range(0, samples, batch):
        rows = min(batch, samples - start)
        draws, log_weights = draw_rows(model, rows, generator, given, forced, needed)
        kept.append([draws[name] for name in targets])
        logs.append(log_weights)
    log_weights = np.concatenate(logs)
    if (most := log_weights.max()) == -np.inf:
        raise InputError(
            f"the evidence is impossible or very unlikely: none of {samples:,} samples met it"
        )
    weights = np.exp(log_weights - most)
    columns = map(np.concatenate, zip(*kept, strict=True))
    return Weighted(
        dict(zip(targets, columns, strict=True)),
        weights / weights.sum(),
        float(most + math.log(weights.mean())),
    )
