"""What a search returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from dagsmith.graph.graph import Graph
from dagsmith.runtime.run import Status
from dagsmith.search.problem import Improvement


@dataclass(frozen=True, kw_only=True)
class Result:
    """The best network found, and how it was found. Higher scores are better."""

    graph: Graph
    cpdag: Graph = field(repr=False)
    """`graph`, with an undirected edge where an equivalent network reverses the arc."""
    score: float
    bound: float | None
    """No network within `max_parents` and the knowledge scores above this, if it is known."""
    max_parents: int | None
    status: Status
    seconds: float
    """Wall time of scoring and search, without reading and compilation."""
    calls: int
    """How many times a family was scored."""
    trace: tuple[Improvement, ...] = field(repr=False)
    algorithm: str
    score_name: str
    score_description: str
    score_equivalent: bool = field(repr=False)
    """Whether equivalent networks are known to tie under the score."""
    notes: tuple[str, ...] = ()
    details: Mapping[str, int] = field(default_factory=dict, repr=False, hash=False)
    """Counts that are particular to the algorithm."""
    inputs: tuple[Path, ...] = field(default=(), repr=False, compare=False)
    """The files that it was learnt from, which `write` will not replace."""

    def _repr_svg_(self) -> str:
        return self.graph.to_svg(self.cpdag.edges)
