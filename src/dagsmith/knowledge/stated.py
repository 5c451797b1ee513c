"""All the statements, in canonical form."""

from dataclasses import dataclass

from dagsmith.graph.pairs import Pair
from dagsmith.knowledge.linear import Linear
from dagsmith.knowledge.statements import PAIR_KINDS, READERS, UNORDERED_KINDS, Independence


@dataclass(frozen=True, init=False)
class Stated:
    require: tuple[Pair, ...]
    forbid: tuple[Pair, ...]
    adjacent: tuple[Pair, ...]
    not_adjacent: tuple[Pair, ...]
    ancestor: tuple[Pair, ...]
    not_ancestor: tuple[Pair, ...]
    before: tuple[Pair, ...]
    tiers: tuple[tuple[str, ...], ...]
    independent: tuple[Independence, ...]
    polytree: bool
    chordal: bool
    max_parents: int | None
    parent_limits: tuple[tuple[str, int], ...]
    max_arcs: int | None
    linear: tuple[Linear, ...]

    @property
    def kinds(self) -> tuple[str, ...]:
        """The keys under which something is stated."""
        values = ((kind, getattr(self, kind)) for kind in READERS)
        return tuple(kind for kind, value in values if value or type(value) is int)

    @property
    def names(self) -> tuple[str, ...]:
        """Every variable that a statement mentions."""
        groups = (
            *(pair for kind in (*PAIR_KINDS, *UNORDERED_KINDS) for pair in getattr(self, kind)),
            *self.tiers,
            *(part for independence in self.independent for part in independence),
            *(arc for constraint in self.linear for arc, _ in constraint.weights),
            dict(self.parent_limits),
        )
        return tuple(dict.fromkeys(name for group in groups for name in group))

    @property
    def barred_arcs(self) -> set[Pair]:
        return {*self.forbid, *self.not_adjacent, *(pair[::-1] for pair in self.not_adjacent)}
