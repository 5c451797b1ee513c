"""What the bootstrap returns."""

from dataclasses import dataclass, field
from pathlib import Path

from dagsmith.graph.averaging import ArcProbabilities, Consensus
from dagsmith.graph.pairs import Pair
from dagsmith.learning.result import Result


@dataclass(frozen=True, kw_only=True)
class Strengths(Consensus):
    """How often each arc is learnt from resampled rows. `graph` is the averaged network."""

    probabilities: ArcProbabilities = field(repr=False)
    threshold: float
    """`graph` joins the pairs whose strength is above this."""
    replicates: int
    """How many were finished."""
    result: Result = field(repr=False)
    """What the same search finds on the table itself."""
    status: str
    seconds: float
    notes: tuple[str, ...] = ()

    @property
    def inputs(self) -> tuple[Path, ...]:
        return self.result.inputs

    @property
    def strength(self) -> dict[Pair, float]:
        """By arc: the share of replicates that join its ends, either way. Strongest first."""
        totals = self.probabilities.adjacencies
        return {arc: total for pair, total in totals.items() for arc in (pair, pair[::-1])}

    @property
    def direction(self) -> dict[Pair, float]:
        """By arc: among those replicates, the share with this direction. An open one is half."""
        shares = self.probabilities.arcs
        return {arc: min(shares.get(arc, 0) / total, 1.0) for arc, total in self.strength.items()}
