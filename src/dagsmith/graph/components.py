"""Strongly connected components."""

from collections.abc import Sequence


def strong_components(parents: Sequence[Sequence[int]]) -> list[int]:
    """For each node, a label shared by exactly the nodes on a cycle with it (Kosaraju)."""
    children: list[list[int]] = [[] for _ in parents]
    for child, members in enumerate(parents):
        for parent in members:
            children[parent].append(child)

    finished, seen = [], set()
    path = [(-1, iter(range(len(parents))))]
    while path:
        following = next((node for node in path[-1][1] if node not in seen), None)
        if following is None:
            finished.append(path.pop()[0])
        else:
            seen.add(following)
            path.append((following, iter(children[following])))

    labels: dict[int, int] = {}
    for root in reversed(finished[:-1]):
        waiting = [root]
        while waiting:
            if (node := waiting.pop()) not in labels:
                labels[node] = root
                waiting += parents[node]
    return [labels[node] for node in range(len(parents))]
