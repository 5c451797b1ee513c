"""Between graphs of names and the parent lists of numbered nodes that algorithms use."""

from collections.abc import Iterable, Sequence

from dagsmith.graph.pairs import Pair
from dagsmith.runtime.errors import unknown_name


def number_parents(arcs: Iterable[Pair], names: Sequence[str]) -> tuple[tuple[int, ...], ...]:
    """Each node's parents, ascending, where a node's number is its place in `names`."""
    number = {name: node for node, name in enumerate(names)}
    parents: list[list[int]] = [[] for _ in names]
    for parent, child in arcs:
        for name in (parent, child):
            if name not in number:
                raise unknown_name("variable", name, names)
        parents[number[child]].append(number[parent])
    return tuple(tuple(sorted(members)) for members in parents)


def name_arcs(parents: Sequence[Sequence[int]], names: Sequence[str]) -> list[Pair]:
    return [
        (names[parent], child)
        for child, members in zip(names, parents, strict=True)
        for parent in members
    ]
