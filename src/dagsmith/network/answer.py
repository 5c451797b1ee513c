"""What a query returns."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from dagsmith.runtime.errors import unknown_name

Value = str | float


@dataclass(frozen=True, kw_only=True)
class Answer:
    """`answer[node]` is that node's entry in `marginals`."""

    marginals: dict[str, dict[str, float]]
    """By node: each state's probability, or a continuous node's `mean`, `variance` and `sd`."""
    given: Mapping[str, Value]
    do: Mapping[str, Value]
    log_evidence: float
    """The natural log of the probability of the evidence; of its density, if any is continuous."""
    method: Literal["exact", "sampling"] = "exact"
    errors: dict[str, dict[str, float]] | None = None
    """After sampling, the standard error of each probability and mean."""
    effective_samples: float | None = None
    joint: dict[tuple[str, ...], float] | None = field(default=None, repr=False)
    """If asked for: the probability of each combination of the discrete targets' states."""
    covariance: dict[str, dict[str, float]] | None = field(default=None, repr=False)
    """With a joint: the covariance of each pair of continuous targets."""
    notes: tuple[str, ...] = ()

    def __getitem__(self, node: str) -> dict[str, float]:
        if node not in self.marginals:
            raise unknown_name("target", node, self.marginals)
        return self.marginals[node]

    @property
    def evidence_probability(self) -> float:
        """This rounds to zero below 1e-308, where `log_evidence` still holds."""
        return _exp(self.log_evidence)


@dataclass(frozen=True, kw_only=True)
class Explanation:
    """The likeliest joint state of the discrete nodes, and the continuous ones' means in it."""

    values: dict[str, Value]
    log_probability: float
    """Of those states, given the evidence."""
    given: Mapping[str, Value]
    do: Mapping[str, Value]

    @property
    def probability(self) -> float:
        return _exp(self.log_probability)


def _exp(log: float) -> float:
    return math.exp(min(log, 709.0))
