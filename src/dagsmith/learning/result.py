"""What a search returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from dagsmith.data.bins import Bins
from dagsmith.data.table import Table
from dagsmith.graph.graph import Graph
from dagsmith.graph.pairs import Pair
from dagsmith.network.estimates import Estimator
from dagsmith.network.fitting import fit_network
from dagsmith.network.network import Network
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.workers import Status
from dagsmith.search.problem import Improvement


@dataclass(frozen=True, kw_only=True)
class Result:
    """The best network found, and how it was found. Higher scores are better."""

    graph: Graph
    """A DAG, but for a constraint-based algorithm: that finds only the `cpdag`."""
    cpdag: Graph = field(repr=False)
    """`graph`, with an undirected edge where an equivalent network reverses the arc."""
    score: float | None
    """None only for a constraint-based result that has no finite score."""
    bound: float | None
    """No network within `max_parents` and the knowledge scores above this, if it is known."""
    max_parents: int | None
    status: Status
    seconds: float
    """Wall time of scoring and search, without reading and compilation."""
    calls: int
    """How many scores of families and results of tests the algorithm asked for."""
    trace: tuple[Improvement, ...] = field(repr=False)
    algorithm: str
    score_name: str
    score_description: str
    score_equivalent: bool = field(repr=False)
    """Whether equivalent networks are known to tie under the score."""
    score_without_knowledge: float | None = None
    """The best found with only `max_parents` in force, if that was asked for."""
    test_description: str | None = None
    notes: tuple[str, ...] = ()
    details: Mapping[str, int] = field(default_factory=dict, repr=False, hash=False)
    """Counts that are particular to the algorithm."""
    bins: Mapping[str, Bins] = field(default_factory=dict, repr=False, hash=False)
    """How each numeric column was cut, if any was."""
    data: Table | None = field(default=None, repr=False, compare=False)
    """The table as it was read, from which parameters can be fitted."""
    inputs: tuple[Path, ...] = field(default=(), repr=False, compare=False)
    """The files that it was learnt from, which `write` will not replace."""

    @property
    def knowledge_cost(self) -> float | None:
        if self.score is None or self.score_without_knowledge is None:
            return None
        return self.score_without_knowledge - self.score

    @property
    def undetermined(self) -> tuple[Pair, ...]:
        """The pairs that `graph` directs although an equivalent network does not agree."""
        return () if self.graph.edges else self.cpdag.edges

    def fit(self, estimator: Estimator) -> Network:
        """The graph with parameters from the table that it was learnt from."""
        if self.data is None:
            raise InputError("parameters need data, and this network was learnt without a table")
        return fit_network(self.data, self.graph, estimator)

    def _repr_svg_(self) -> str:
        return self.graph.to_svg(self.undetermined)
