"""From a skeleton to a DAG that stands for the class learnt.

Tests on a sample contradict each other, so directions are taken in this order, and each only if
it reverses no earlier one and closes no cycle: the knowledge, the colliders from the best
attested down, and last whatever completes a DAG with the fewest new colliders.
"""

from contextlib import suppress

import numpy as np

from dagsmith.criteria.criterion import Criterion
from dagsmith.graph.descent import admit_arc
from dagsmith.graph.extension import extend
from dagsmith.graph.pdag import Pdag, new_pdag, toggle_direction
from dagsmith.runtime.arrays import Flags, Longs
from dagsmith.runtime.bitsets import flip, has, rows_of
from dagsmith.runtime.compile import inlined, kernel
from dagsmith.runtime.packing import pack
from dagsmith.runtime.run import StoppedError
from dagsmith.search.independence.colliders import find_colliders
from dagsmith.search.independence.skeleton import Skeleton
from dagsmith.search.problem import Incumbent, Parents, Problem

_MOST_UNTESTED_NEIGHBOURS = 4


def orient(skeleton: Skeleton, problem: Problem, best: Incumbent) -> Parents:
    allowed = problem.rules.allowed_arcs()
    joined, colliders = skeleton.joined & (allowed | allowed.T), None
    with suppress(StoppedError):
        skeleton.run.check()
        colliders = find_colliders(skeleton, joined, best)
    if colliders is None:
        joined, colliders = _strongest_pairs(skeleton, joined), []
        best.notes.append(
            "stopped before the tests were done: the edges are the strongest that remained, "
            "and their directions mean nothing"
        )

    pdag = new_pdag(pack(np.zeros_like(joined)), pack(joined))
    descendants = np.zeros_like(pdag.parents)
    heads, tails = np.nonzero(joined & allowed & ~allowed.T)
    ranked = np.argsort(-skeleton.marginal[heads, tails], kind="stable")
    known = np.column_stack([tails, tails, heads])[ranked]
    dropped = _direct(pdag, descendants, known, True)
    overruled = _direct(pdag, descendants, np.array(colliders, np.int64).reshape(-1, 3), False)
    forced = extend(pdag, np.argsort(skeleton.rank))
    best.details |= {"overruled_colliders": overruled, "forced_colliders": forced}
    if dropped:
        best.notes.append(
            f"edges left out, as the knowledge lets them only close a cycle: {dropped}"
        )
    return _within_limit(rows_of(pdag.parents), skeleton, problem, best)


def _strongest_pairs(skeleton: Skeleton, joined: Flags) -> Flags:
    """An unfinished skeleton may be nearly complete, and too large to hand back in time."""
    kept = skeleton.marginal == np.inf
    for node, row in enumerate(joined):
        others = np.flatnonzero(row)
        strongest = np.argsort(-skeleton.marginal[node, others])[:_MOST_UNTESTED_NEIGHBOURS]
        kept[node, others[strongest]] = True
    return kept & kept.T


def _within_limit(
    parents: Parents, skeleton: Skeleton, problem: Problem, best: Incumbent
) -> Parents:
    assert isinstance(problem.source, Criterion)
    limit = min(problem.rules.parent_limit, problem.source.parent_limit)
    kept = []
    for child, members in enumerate(parents):
        room = max(limit, len(problem.rules.required[child]))
        strongest = np.argsort(-skeleton.marginal[child, list(members)], kind="stable")[:room]
        kept.append(tuple(members[place] for place in sorted(strongest)))
    if lost := sum(map(len, parents)) - sum(map(len, kept)):
        best.notes.append(f"weak arcs left out to keep to the limit of {limit} parents: {lost}")
    return tuple(kept)


@kernel
def _direct(pdag: Pdag, descendants: Longs, colliders: Longs, is_binding: bool) -> int:
    """Direct both arcs of each `Collider`, or neither. Returns how many could not be directed.

    A binding row is a single arc, whose edge goes if it cannot have that direction.
    """
    refused = 0
    for row in range(len(colliders)):
        one, other, middle = colliders[row, 0], colliders[row, 1], colliders[row, 2]
        if has(descendants[middle], one) or has(descendants[middle], other):
            refused += 1
            if is_binding:
                _part(pdag, one, middle)
                _part(pdag, middle, one)
            continue
        for tail in (one, other):
            if has(pdag.undirected[middle], tail):
                toggle_direction(pdag, tail, middle)
                admit_arc(descendants, tail, middle)
    return refused


@inlined
def _part(pdag: Pdag, node: int, other: int) -> None:
    flip(pdag.undirected[node], other)
    flip(pdag.adjacent[node], other)
