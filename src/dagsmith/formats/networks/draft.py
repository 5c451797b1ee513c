"""A network while it is being read: first its variables, then their distributions."""

from collections import Counter
from collections.abc import Sequence

from dagsmith.formats.networks.disguise import restored
from dagsmith.network.network import Network
from dagsmith.network.nodes import MAX_TABLE_ENTRIES, DiscreteNode, Node, count_configurations
from dagsmith.runtime.arrays import Floats
from dagsmith.runtime.errors import InputError, unknown_name

MAX_DISCRETE_PARENTS = 1000


class Draft:
    def __init__(self, text: str) -> None:
        self.notes: list[str] = []
        self.variables: dict[str, dict[str, int]] = {}
        """The position of each state of each variable. A continuous variable has none."""
        self._text = text
        self._parent_step = 1
        self._nodes: dict[str, Node] = {}
        # An entry that is spelt out takes a character, so only implied entries can use this up.
        self._spare_entries = MAX_TABLE_ENTRIES + len(text)

    def expect_pyagrum_order(self) -> None:
        """In XDSL and UAI, pyAgrum lists the parents against the order of their table."""
        self._parent_step = -1
        self.notes.append("pyAgrum wrote this file, so it was read with the first parent fastest")

    def declare(self, name: str, states: Sequence[str] | None) -> None:
        """A continuous variable has None for its states."""
        if name in self.variables:
            raise InputError(f"the variable {name!r} is declared twice")
        if states is not None and not states:
            raise InputError(f"{name!r} has no states")
        self.variables[name] = {state: place for place, state in enumerate(states or ())}
        if states and len(self.variables[name]) < len(states):
            raise InputError(f"{name!r} has the state {_repeated(states)!r} twice")

    def states(self, name: str) -> dict[str, int]:
        if name not in self.variables:
            raise unknown_name("variable", name, self.variables)
        return self.variables[name]

    def reserve(
        self, name: str, parents: Sequence[str], width: int | None = None
    ) -> tuple[int, int]:
        """The shape of a node's parameters, once it is known that they fit in memory."""
        width = width or len(self.states(name))
        if name in self._nodes:
            raise InputError(f"{name!r} has a second distribution")
        if len(set(parents)) < len(parents):
            raise InputError(f"{name!r} lists the parent {_repeated(parents)!r} twice")
        if len(parents) > MAX_DISCRETE_PARENTS:
            raise InputError(f"{name!r} passes the limit of {MAX_DISCRETE_PARENTS:,} parents")
        arities = [len(self.states(parent)) for parent in parents]
        if not all(arities):
            raise InputError(f"{name!r} is discrete, and so cannot have a continuous parent")
        rows = count_configurations(name, arities, width)
        self._spare_entries -= rows * width
        if self._spare_entries < 0:
            raise InputError(
                f"with {name!r}, the tables pass the limit of {MAX_TABLE_ENTRIES:,} entries "
                "that the file does not spell out"
            )
        return rows, width

    def add(self, node: Node) -> None:
        self._nodes[node.name] = node

    def add_table(self, name: str, parents: Sequence[str], table: Floats) -> None:
        self.add(DiscreteNode(name, tuple(self.variables[name]), tuple(parents), table))

    def add_numbers(self, name: str, parents: Sequence[str], numbers: Floats) -> None:
        """In `numbers` the node's own state changes fastest, and then the last parent's."""
        table = shaped(name, numbers, self.reserve(name, parents))
        self.add_table(name, parents[:: self._parent_step], table)

    def lacking(self) -> list[str]:
        return [name for name in self.variables if name not in self._nodes]

    def finish(self) -> Network:
        for name in self.lacking():
            raise InputError(f"{name!r} has no distribution; is the file cut short?")
        return restored(map(self._nodes.__getitem__, self.variables), self.notes, self._text)


def shaped(name: str, numbers: Floats, shape: tuple[int, int]) -> Floats:
    if numbers.size != shape[0] * shape[1]:
        raise InputError(
            f"the table of {name!r} needs {shape[0] * shape[1]:,} numbers, and has {numbers.size:,}"
        )
    return numbers.reshape(shape)


def _repeated(texts: Sequence[str]) -> str:
    return Counter(texts).most_common(1)[0][0]
