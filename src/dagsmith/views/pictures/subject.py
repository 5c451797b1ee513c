"""What there is to show of a graph, a result, an average or a network."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from dagsmith.graph.averaging import Consensus
from dagsmith.graph.graph import Graph
from dagsmith.graph.pairs import Pair
from dagsmith.learning.result import Result
from dagsmith.network.estimates import Estimator
from dagsmith.network.network import Network
from dagsmith.resampling.strengths import Strengths
from dagsmith.runtime.errors import InputError
from dagsmith.views.pictures.scene import Scene

Shown = Graph | Result | Consensus | Network


class Bootstrap(NamedTuple):
    replicates: int
    threshold: float
    strength: Mapping[Pair, float]
    direction: Mapping[Pair, float]


@dataclass(frozen=True)
class Subject:
    graph: Graph
    undetermined: tuple[Pair, ...] = ()
    weights: Mapping[Pair, float] | None = None
    """Only an average of networks has them."""
    result: Result | None = None
    """The search that found the graph; for a bootstrap, the same search on the whole table."""
    bootstrap: Bootstrap | None = None
    fitted: Network | None = None
    notes: tuple[str, ...] = ()
    inputs: tuple[Path, ...] = ()

    @classmethod
    def of(cls, item: Shown) -> Self:
        if isinstance(item, Graph):
            return cls(item)
        if isinstance(item, Network):
            return cls(item.graph, fitted=item, notes=item.notes, inputs=item.inputs)
        if isinstance(item, Result):
            subject = cls(item.graph, item.undetermined, result=item)
            return replace(subject, notes=item.notes, inputs=item.inputs)
        breaches = tuple(f"the averaged network does not meet: {each}" for each in item.breaches)
        subject = cls(item.graph, item.undetermined, item.weights, notes=breaches)
        if not isinstance(item, Strengths):
            return subject
        return replace(
            subject,
            result=item.result,
            bootstrap=Bootstrap(item.replicates, item.threshold, item.strength, item.direction),
            notes=item.notes + breaches,
            inputs=item.inputs,
        )

    @property
    def scene(self) -> Scene:
        return Scene.of(self.graph, self.undetermined, self.weights)

    @property
    def has_parameters(self) -> bool:
        """Whether it has them, or a table to which they can be fitted."""
        return self.fitted is not None or (self.result is not None and self.result.data is not None)

    @cached_property
    def network(self) -> Network:
        if self.fitted is not None:
            return self.fitted
        if self.result is None or self.result.data is None:
            raise InputError(
                "posteriors need parameters, and this is only a graph: fit it first, with "
                "dagsmith fit DATA GRAPH"
            )
        return replace(self.result, graph=self.graph).fit(Estimator())
