"""What a drawing shows, whatever its format."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self

from dagsmith.graph.graph import Graph
from dagsmith.graph.pairs import Pair
from dagsmith.network.answer import Answer
from dagsmith.views.pictures.colours import Scale

Change = Literal["shared", "extra", "missing", "turned"]
Point = tuple[float, float]


class Link(NamedTuple):
    """An arc or an undirected edge."""

    tail: str
    head: str
    is_directed: bool = True
    is_open: bool = False
    """Whether the direction is undetermined."""
    strength: float | None = None
    change: Change | None = None
    is_cut: bool = False
    """Whether an intervention removes it."""

    @property
    def ends(self) -> frozenset[str]:
        return frozenset((self.tail, self.head))


class Placement(NamedTuple):
    """Fixed places on the page, in points."""

    centres: Mapping[str, Point]
    dot_size: float | None = None
    """The diameter of each node, where there is no room for names."""
    ticks: tuple[tuple[str, Point], ...] = ()


@dataclass(frozen=True)
class Scene:
    nodes: tuple[str, ...]
    links: tuple[Link, ...]
    title: str | None = None
    captions: tuple[str, ...] = ()
    focus: frozenset[str] = frozenset()
    answer: Answer | None = None
    continuous: frozenset[str] = frozenset()
    """The nodes whose entry in `answer` holds moments in place of probabilities."""
    values: Mapping[str, float] = field(default_factory=dict)
    scale: Scale | None = None
    placement: Placement | None = None

    @classmethod
    def of(
        cls,
        graph: Graph,
        undetermined: Collection[Pair] = (),
        weights: Mapping[Pair, float] | None = None,
    ) -> Self:
        open_pairs, strengths = set(map(frozenset, undetermined)), weights or {}
        arcs = (
            Link(*arc, is_open=frozenset(arc) in open_pairs, strength=strengths.get(arc))
            for arc in graph.arcs
        )
        edges = (Link(*edge, is_directed=False, is_open=True) for edge in graph.edges)
        return cls(graph.nodes, (*arcs, *edges))

    @property
    def dot_size(self) -> float | None:
        return self.placement.dot_size if self.placement else None
