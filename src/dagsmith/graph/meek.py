"""Meek's rules (1995): directing every edge whose reverse would add a cycle or a v-structure."""

from collections import deque
from collections.abc import Iterable
from itertools import combinations

from dagsmith.graph.graph import Graph
from dagsmith.graph.pairs import Pair


class Orientation:
    """A skeleton whose edges are directed one at a time."""

    def __init__(self, nodes: Iterable[str], skeleton: Iterable[Pair]) -> None:
        self.adjacent: dict[str, set[str]] = {node: set() for node in nodes}
        for one, other in skeleton:
            self.adjacent[one].add(other)
            self.adjacent[other].add(one)
        self._undirected = {node: set(others) for node, others in self.adjacent.items()}
        self._parents: dict[str, set[str]] = {node: set() for node in self.adjacent}
        self._children: dict[str, set[str]] = {node: set() for node in self.adjacent}

    def direct(self, tail: str, head: str) -> None:
        self._undirected[tail].remove(head)
        self._undirected[head].remove(tail)
        self._parents[head].add(tail)
        self._children[tail].add(head)

    def close(self) -> Graph:
        """Apply the rules until none fires."""
        queue, waiting = deque(self.adjacent), set(self.adjacent)
        while queue:
            node = queue.popleft()
            waiting.remove(node)
            for other in sorted(self._undirected[node]):
                for tail, head in ((node, other), (other, node)):
                    if self._is_forced(tail, head):
                        self.direct(tail, head)
                        # A rule that uses the new arc directs an edge at its head or a child.
                        woken = {head, *self._children[head]} - waiting
                        queue.extend(sorted(woken))
                        waiting |= woken
                        break
        return Graph(self.adjacent, _pairs(self._children), _pairs(self._undirected))

    def _is_forced(self, tail: str, head: str) -> bool:
        """Whether any of rules 1 to 4, in that order, directs the edge."""
        parents, adjacent = self._parents, self.adjacent
        beside = self._undirected[tail]
        return (
            not parents[tail] <= adjacent[head]
            or not self._children[tail].isdisjoint(parents[head])
            or any(
                one not in adjacent[other] for one, other in combinations(beside & parents[head], 2)
            )
            or any(
                not (beside & parents[middle]) <= adjacent[head]
                for middle in adjacent[tail] & parents[head]
            )
        )


def _pairs(neighbours: dict[str, set[str]]) -> list[Pair]:
    return [(node, other) for node, others in neighbours.items() for other in others]
