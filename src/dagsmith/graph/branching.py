"""The heaviest forest of arcs in which no node has two parents (Chu and Liu 1965; Edmonds 1967)."""

import numpy as np

from dagsmith.runtime.arrays import Floats

NO_PARENT = -1


def best_branching(weights: Floats, as_root: Floats) -> list[int]:
    """Each node's parent, given `weights[child, parent]` and the weight of having none.

    Minus infinity bars a choice, and some forest must be left. `weights` is used up.
    """
    size = len(weights)
    # A group is a node or a contracted cycle. Its row has, for each tail, the best arc into it.
    rows = [np.append(row, root) for row, root in zip(weights, as_root, strict=True)]
    heads = [np.full(size + 1, node, np.int32) for node in range(size)]
    group_of, above = np.append(np.arange(size), NO_PARENT), {}
    entering: dict[int, tuple[int, int]] = {}
    rooted = {NO_PARENT}
    for start in range(size):
        path = [int(group_of[start])]
        while path[-1] not in rooted:
            group, row = path[-1], rows[path[-1]]
            row[group_of == group] = -np.inf
            tail = int(row.argmax())
            entering[group] = (tail, int(heads[group][tail]))
            row -= row[tail]
            if (source := int(group_of[tail])) not in path:
                path.append(source)
                continue
            cycle, merged = path[path.index(source) :], len(rows)
            stacked = np.array([rows[member] for member in cycle])
            rows.append(stacked.max(axis=0))
            arcs = np.array([heads[member] for member in cycle])
            heads.append(arcs[stacked.argmax(axis=0), np.arange(size + 1)])
            for member in cycle:
                group_of[group_of == member], above[member] = merged, merged
                rows[member], heads[member] = rows[member][:0].copy(), heads[member][:0].copy()
            path[-len(cycle) :] = [merged]
        rooted.update(path)

    # From the outside in: the arc into a group replaces those into all that hold its head.
    parents, replaced = [NO_PARENT] * size, set()
    for group in sorted(entering, reverse=True):
        if group not in replaced:
            tail, inner = entering[group]
            parents[inner] = NO_PARENT if tail == size else tail
            while inner != group:
                replaced.add(inner)
                inner = above[inner]
    return parents
