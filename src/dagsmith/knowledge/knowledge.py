"""Knowledge as users state it: by name."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from dagsmith.graph.graph import Graph
from dagsmith.graph.numbering import number_parents
from dagsmith.graph.pairs import Name, Pair, as_pairs, spell_path
from dagsmith.knowledge.linear import Linear
from dagsmith.knowledge.rules import LinearRule, ParentRules
from dagsmith.runtime.errors import InputError, check_count

Arcs = Iterable[Iterable[Name]]


@dataclass(frozen=True, init=False)
class Knowledge:
    """Arcs that a network must have or must lack, a limit on each node's parents, and linear
    constraints on the arcs.

    Statements that contradict each other are refused on creation. `a & b` holds both.
    """

    require: tuple[Pair, ...]
    forbid: tuple[Pair, ...]
    max_parents: int | None
    linear: tuple[Linear, ...]

    def __init__(
        self,
        *,
        require: Arcs = (),
        forbid: Arcs = (),
        max_parents: int | None = None,
        linear: Iterable[Linear] = (),
    ) -> None:
        if max_parents is not None:
            check_count("max_parents", max_parents)
        set_field = object.__setattr__
        set_field(self, "require", as_pairs("require", require))
        set_field(self, "forbid", as_pairs("forbid", forbid))
        set_field(self, "max_parents", None if max_parents is None else int(max_parents))
        set_field(self, "linear", (linear,) if isinstance(linear, Linear) else tuple(linear))
        if strangers := [each for each in self.linear if not isinstance(each, Linear)]:
            raise InputError(f"linear takes constraints made with Linear, not {strangers[0]!r}")
        # Linear constraints apart, it can be met exactly when the required arcs alone meet it.
        try:
            least = Graph(arcs=self.require)
        except InputError as error:
            raise InputError(f"the required arcs contradict each other: {error}") from None
        if clashes := list(self._breaches(least)):
            raise InputError(f"the required arcs contradict the knowledge: {'; '.join(clashes)}")

    def __and__(self, other: "Knowledge") -> "Knowledge":
        limits = [limit for limit in (self.max_parents, other.max_parents) if limit is not None]
        return Knowledge(
            require=self.require + other.require,
            forbid=self.forbid + other.forbid,
            max_parents=min(limits, default=None),
            linear=self.linear + other.linear,
        )

    @property
    def names(self) -> tuple[str, ...]:
        """Every variable that a statement mentions."""
        weighted = (arc for constraint in self.linear for arc, _ in constraint.weights)
        arcs = (*self.require, *self.forbid, *weighted)
        return tuple(dict.fromkeys(name for arc in arcs for name in arc))

    def rules(self, names: Sequence[str]) -> ParentRules:
        """The same statements, with each variable as its place in `names`."""
        number = {name: place for place, name in enumerate(names)}
        linear = (
            LinearRule(
                tuple(
                    ((number[one], number[other]), weight) for (one, other), weight in each.weights
                ),
                each.at_least,
                each.at_most,
            )
            for each in self.linear
        )
        return ParentRules(
            number_parents(self.require, names),
            number_parents(self.forbid, names),
            self.max_parents,
            tuple(linear),
        )

    def breaches(self, graph: Graph) -> tuple[str, ...]:
        """A sentence for each statement that `graph` breaks."""
        arcs = set(graph.arcs)
        unmet = (f"{each} does not hold" for each in self.linear if not each.holds(arcs))
        return (*self._breaches(graph), *unmet)

    def _breaches(self, graph: Graph) -> Iterator[str]:
        arcs = set(graph.arcs)
        for arc in self.require:
            if arc not in arcs:
                yield f"the required arc {spell_path(arc)} is missing"
        for arc in self.forbid:
            if arc in arcs:
                yield f"the arc {spell_path(arc)} is forbidden"
        for node, count in Counter(child for _, child in graph.arcs).items():
            if self.max_parents is not None and count > self.max_parents:
                yield f"{node} has {count} parents and the limit is {self.max_parents}"
