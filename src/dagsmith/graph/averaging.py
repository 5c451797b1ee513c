"""The probability of each arc across many networks, and one network that sums them up."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real

from dagsmith.graph.graph import Graph
from dagsmith.graph.pairs import Pair
from dagsmith.graph.trails import reach
from dagsmith.runtime.errors import InputError

# The shares of its pair's probability with which a direction is open, and can be chosen.
_OPEN_SHARE, _LEAST_SHARE = 0.15, 0.45


def check_threshold(threshold: float) -> None:
    if not (isinstance(threshold, Real) and 0 <= threshold <= 1):
        raise InputError(f"the threshold must be between 0 and 1, not {threshold!r}")


@dataclass(frozen=True)
class Consensus:
    """`weights` has each arc's probability of being there in either direction."""

    graph: Graph
    weights: Mapping[Pair, float] = field(hash=False)
    undetermined: tuple[Pair, ...]
    """The arcs whose reverse is also likely."""
    left_out: tuple[Pair, ...]
    """Likely arcs that would have closed a cycle, or broken the knowledge."""
    breaches: tuple[str, ...] = ()
    """Statements that every network obeys, each by other arcs, and that this one lacks."""

    def _repr_svg_(self) -> str:
        return self.graph.to_svg(self.undetermined, self.weights)


@dataclass(frozen=True, eq=False)
class ArcProbabilities:
    """Arcs that are not listed have probability zero. `prior` says what the average is over."""

    nodes: tuple[str, ...]
    arcs: Mapping[Pair, float]
    prior: str
    notes: tuple[str, ...] = ()
    # The statements that a graph breaks: all, or only those that more arcs cannot mend.
    judge: Callable[[Graph, bool], tuple[str, ...]] | None = field(default=None, repr=False)

    @cached_property
    def adjacencies(self) -> dict[Pair, float]:
        """By sorted pair, the likeliest first."""
        totals: dict[Pair, float] = defaultdict(float)
        for arc, probability in self.arcs.items():
            totals[min(arc), max(arc)] += probability
        ranked = sorted(totals, key=lambda pair: (-round(totals[pair], 9), pair))
        return {pair: min(totals[pair], 1.0) for pair in ranked}

    def consensus(self, threshold: float = 0.5) -> Consensus:
        """The pairs that are adjacent with more than this probability, each in its likelier
        direction. Arcs go in by falling probability, unless they close a cycle."""
        check_threshold(threshold)
        likely = {pair: total for pair, total in self.adjacencies.items() if total > threshold}
        ways = {
            arc: total
            for pair, total in likely.items()
            for arc in (pair, pair[::-1])
            if self.arcs.get(arc, 0) >= _LEAST_SHARE * total
        }
        children: dict[str, list[str]] = {node: [] for node in self.nodes}
        taken: dict[Pair, float] = {}
        refused: list[Pair] = []
        for tail, head in sorted(ways, key=lambda arc: (-round(self.arcs[arc], 9), arc)):
            is_refused = tail in reach(children.__getitem__, [head]) or (
                self.judge and self.judge(Graph(self.nodes, [*taken, (tail, head)]), True)
            )
            if not is_refused:
                taken[tail, head] = ways[tail, head]
                children[tail].append(head)
            elif (head, tail) not in refused:
                refused.append((tail, head))
        graph = Graph(self.nodes, taken.keys())
        return Consensus(
            graph,
            taken,
            undetermined=tuple(
                arc for arc in graph.arcs if self.arcs.get(arc[::-1], 0) >= _OPEN_SHARE * taken[arc]
            ),
            left_out=tuple(arc for arc in refused if arc[::-1] not in taken),
            breaches=self.judge(graph, False) if self.judge else (),
        )
