"""Finding violated cluster rows by tabu search.

Call a set *light* if it has fewer than k parents in the cluster. A row is violated when the
light sets of its members weigh less than k.
"""

from typing import NamedTuple

import numpy as np

from dagsmith.runtime.arrays import Flags, Floats, Longs
from dagsmith.runtime.bitsets import flip
from dagsmith.runtime.chance import below, scramble, uniform
from dagsmith.runtime.compile import inlined, kernel, routine
from dagsmith.runtime.packing import words_for
from dagsmith.search.exact.lp.support import Support, touched, touching
from dagsmith.search.exact.lp.tableau import Cuts, new_cuts

LEAST_VIOLATION = 1e-3
_STEPS = 20
_NOBODY = -1


class _Walk(NamedTuple):
    """A cluster, with what it takes to price adding or removing any node."""

    least: int
    inside: Flags
    hits: Longs  # By set: its parents that are inside.
    light: Floats  # By node: the weight of its light sets.
    pull: Floats  # [inside or not, node]: the members' weight that its flip would carry across k.
    barred_until: Longs
    path: Longs


def find_cuts(support: Support, leasts: range, most: int, stream: Longs) -> tuple[Cuts, int]:
    """The `most` deepest rows that short walks find, and the work done."""
    size, sets = support.size, len(support.owner)
    found = new_cuts(sets * len(leasts), words_for(size))
    depth, keys = np.zeros(len(found.least)), np.zeros(len(found.least), np.int64)
    count = work = 0
    for least in leasts:
        walk = _Walk(
            least,
            np.zeros(size, np.bool_),
            np.zeros(sets, np.int64),
            np.ones(size),
            np.zeros((2, size)),
            np.zeros(size, np.int64),
            np.empty(_STEPS + least + 1, np.int64),
        )
        count, flips = _walk_from_each_set(support, walk, found, depth, keys, count, stream)
        work += flips * (150 + size)
    return found.pick(np.argsort(-depth[:count], kind="stable")[:most]), work


@kernel
def _walk_from_each_set(
    support: Support, walk: _Walk, found: Cuts, depth: Floats, keys: Longs, count: int,
    stream: Longs,
) -> tuple[int, int]:  # fmt: skip
    flips = 0
    for number in range(len(support.owner)):
        first, degree = support.first_parent[number], support.first_parent[number + 1]
        degree -= first
        if degree < walk.least or (walk.least > 1 and support.weight[number] > 0.999):
            continue
        # Walks from a dense support end in the same few places: two for each node are enough.
        if uniform(stream) * len(support.owner) * walk.least > 2 * len(walk.inside):
            continue
        walk.path[0], offset = support.owner[number], below(stream, degree)
        for place in range(walk.least):
            walk.path[place + 1] = support.parents[first + (offset + place) % degree]
        length, depth[count], taken = _walk(support, walk)
        flips += taken
        keys[count] = walk.least
        for node in walk.path[:length]:
            keys[count] ^= scramble(node)
        is_new = length > 0
        for earlier in range(count):
            is_new &= keys[earlier] != keys[count]
        if is_new:
            for node in walk.path[:length]:
                flip(found.cluster[count], node)
            found.least[count] = walk.least
            count += 1
    return count, flips


@inlined
def _walk(support: Support, walk: _Walk) -> tuple[int, float, int]:
    """Go on from the start of `path`. Returns the flips that lead to the deepest cut, its
    depth, and the flips made."""
    walk.inside[:], walk.hits[:], walk.light[:], walk.barred_until[:] = False, 0, 1.0, 0
    walk.pull[0, :], walk.pull[1, :] = 0.0, 0.0
    weight, members, best_length, deepest, step = 0.0, 0, 0, 0.0, 0
    for step in range(len(walk.path)):
        if step > walk.least:
            walk.path[step] = _best_flip(walk, step, members)
        node = walk.path[step]
        if node == _NOBODY:
            break
        weight += _change(walk, node)
        members += -1 if walk.inside[node] else 1
        _flip(support, walk, node)
        walk.barred_until[node] = step + 4
        violation = walk.least - weight
        # A small cluster makes a sparse row, which cuts deeper for the same violation.
        if (
            members > walk.least
            and violation > LEAST_VIOLATION
            and violation**2 > deepest * members
        ):
            best_length, deepest = step + 1, violation**2 / members
    return best_length, deepest, step


@inlined
def _change(walk: _Walk, node: int) -> float:
    if walk.inside[node]:
        return walk.pull[1, node] - walk.light[node]
    return walk.light[node] - walk.pull[0, node]


@inlined
def _best_flip(walk: _Walk, step: int, members: int) -> int:
    """Add a parent of a member, or remove a member if that is an outright gain."""
    best, least_change = _NOBODY, np.inf
    for node in range(len(walk.inside)):
        change = _change(walk, node)
        if change < least_change - 1e-9 and walk.barred_until[node] <= step:
            if walk.inside[node]:
                is_sensible = change < -1e-9 and members > walk.least + 1
            else:
                is_sensible = walk.pull[0, node] > 1e-9
            if is_sensible:
                best, least_change = node, change
    return best


@routine
def _flip(support: Support, walk: _Walk, node: int) -> None:
    sets = touching(support, node)
    for entry in range(sets):
        _tally(support, walk, touched(support, node, entry), -1.0)
    walk.inside[node] = not walk.inside[node]
    for entry in range(sets):
        number = touched(support, node, entry)
        if support.owner[number] != node:
            walk.hits[number] += 1 if walk.inside[node] else -1
        _tally(support, walk, number, 1.0)


@inlined
def _tally(support: Support, walk: _Walk, number: int, sign: float) -> None:
    owner, weight = np.uint64(support.owner[number]), sign * support.weight[number]
    side = walk.hits[number] - walk.least + 1
    if side <= 0:
        walk.light[owner] += weight
    if walk.inside[owner] and 0 <= side <= 1:
        for arc in range(support.first_parent[number], support.first_parent[number + 1]):
            walk.pull[np.uint64(side), np.uint64(support.parents[np.uint64(arc)])] += weight
