"""Walks through a directed graph that return the arcs they took. The graph may have cycles."""

from collections.abc import Callable, Collection, Hashable, Iterable

type Neighbours[Node] = Callable[[Node], Iterable[Node]]


def reach[Node: Hashable](onward: Neighbours[Node], sources: Iterable[Node]) -> dict[Node, Node]:
    """Each node that can be reached, nearest first, with the one before it. A source has itself."""
    before = {source: source for source in sources}
    waiting = list(before)
    for node in waiting:
        for following in onward(node):
            if following not in before:
                before[following] = node
                waiting.append(following)
    return before


def steps_to[Node: Hashable](before: dict[Node, Node], node: Node) -> list[tuple[Node, Node]]:
    """The steps by which `reach` came to the node."""
    steps = []
    while before[node] != node:
        steps.append((before[node], node))
        node = before[node]
    return steps[::-1]


def open_trail[Node: Hashable](
    parents: Neighbours[Node],
    children: Neighbours[Node],
    x: Iterable[Node],
    y: Collection[Node],
    given: Collection[Node],
) -> list[tuple[Node, Node]]:
    """The arcs of a walk that d-connects x and y, or none (Shachter's Bayes ball)."""

    def onward(visit: tuple[Node, bool]) -> list[tuple[Node, bool]]:
        node, is_from_parent = visit
        down = [] if node in given else [(child, True) for child in children(node)]
        is_passed_up = (node in given) == is_from_parent
        return down + [(parent, False) for parent in parents(node)] if is_passed_up else down

    before = reach(onward, ((node, False) for node in x))
    for visit in before:
        if visit[0] in y:
            steps = steps_to(before, visit)
            return [(one, two) if is_down else (two, one) for (one, _), (two, is_down) in steps]
    return []
