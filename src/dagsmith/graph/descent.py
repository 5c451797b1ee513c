"""Each node's descendants, as bit sets."""

from dagsmith.graph.pdag import Pdag
from dagsmith.runtime.arrays import Longs
from dagsmith.runtime.bits import popcount
from dagsmith.runtime.bitsets import assign, flip, has, list_members
from dagsmith.runtime.compile import inlined, routine


@routine
def find_descendants(pdag: Pdag, descendants: Longs) -> bool:
    """Follow the arcs from the sinks up. Returns whether they are free of cycles."""
    queue, waiting, queued = pdag.listed[1], pdag.listed[2], 0
    for node in range(len(queue)):
        assign(descendants[node], pdag.children[node])
        waiting[node] = 0
        for word in pdag.children[node]:
            waiting[node] += popcount(word)
        queue[queued] = node
        queued += waiting[node] == 0
    done = 0
    while done < queued:
        for parent in list_members(pdag.parents[queue[done]], pdag.listed[0]):
            _unite(descendants[parent], descendants[queue[done]])
            waiting[parent] -= 1
            if waiting[parent] == 0:
                queue[queued] = parent
                queued += 1
        done += 1
    return done == len(queue)


@routine
def admit_arc(descendants: Longs, tail: int, head: int) -> None:
    """Bring the sets up to date after an arc was added."""
    if has(descendants[tail], head):
        return
    for node in range(len(descendants)):
        if (node == tail or has(descendants[node], tail)) and not has(descendants[node], head):
            _unite(descendants[node], descendants[head])
            flip(descendants[node], head)


@inlined
def _unite(words: Longs, more: Longs) -> None:
    for place in range(len(words)):
        words[place] |= more[place]
