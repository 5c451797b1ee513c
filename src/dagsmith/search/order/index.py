"""A score table arranged for one question: which is a node's best set among given predecessors?"""

import functools
import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dagsmith.candidates.table import NO_PARENT, Families
from dagsmith.runtime.arrays import Floats, Indices, Ints, Longs
from dagsmith.runtime.bits import lowest_bit, widen
from dagsmith.runtime.compile import inlined, kernel
from dagsmith.runtime.lanes import LANES, load, zero_lanes
from dagsmith.runtime.run import Run
from dagsmith.search.problem import Parents

SIGNED = 64
NO_SET = -1


class OrderIndex(NamedTuple):
    """Sets are numbered node by node, best first. Each node's last set is a stand-in with no
    parents and a score of minus infinity, so that one always fits.

    A node's commonest parents are its `signed` ones, and a set's signature has a bit for each
    that it holds. One vector operation then rules out sixteen sets.

    Entries are runs of set numbers beside their signatures. Entry s is set s itself. Further
    runs belong to links: link l lists the sets of `link_child[l]` that hold a certain parent,
    and each parent's links are consecutive.
    """

    first_set: Indices
    score: Floats
    first_parent: Indices
    parents: Indices
    signed: Indices
    first_link: Indices
    link_child: Indices
    link_bit: Longs
    link_best: Indices
    first_entry: Indices
    entry_set: Indices
    entry_signature: Longs
    first_bound: Longs  # Node v must follow `bounds` from entry 2v, and precede those from 2v + 1.
    bounds: Indices

    @property
    def size(self) -> int:
        return len(self.first_set) - 1

    def parents_of(self, chosen: Indices) -> Parents:
        starts, stops = self.first_parent[chosen].tolist(), self.first_parent[chosen + 1].tolist()
        members = self.parents.data
        return tuple(tuple(members[a:b]) for a, b in zip(starts, stops, strict=True))


def build_index(table: Sequence[Families], run: Run, earlier: Parents = ()) -> OrderIndex:
    size = len(table)
    first_set = _offsets([len(families.scores) + 1 for families in table])
    signed = np.zeros((size, SIGNED), np.uint32)

    def survey(child: int) -> tuple[Longs, Longs, Longs]:
        """The node's sets best first, its possible parents, and how many sets hold each."""
        run.check()
        families = table[child]
        holders = np.bincount(families.parents.ravel() - NO_PARENT, minlength=1)[1:]
        possible = np.flatnonzero(holders)
        commonest = possible[np.argsort(-holders[possible], kind="stable")[:SIGNED]]
        signed[child, : len(commonest)] = commonest
        return np.argsort(-families.scores, kind="stable"), possible, holders[possible]

    ranks, possible, holders = zip(*run.map(survey, range(size)), strict=True)
    # A link's entries lie with those of its child's other links, so each child writes one block.
    first_of_child = _offsets([len(parents) for parents in possible])
    link_parent, link_size = np.concatenate(possible), np.concatenate(holders)
    by_parent = np.argsort(link_parent.astype(np.min_scalar_type(size)), kind="stable")
    link_number = np.empty(len(by_parent), np.uint32)
    link_number[by_parent] = np.arange(len(by_parent))
    sets, members = int(first_set[-1]), int(link_size.sum())
    first_member = _offsets(link_size)[first_of_child]
    first_bound, bounds = _order_bounds(earlier, size)
    index = OrderIndex(
        first_bound=first_bound,
        bounds=bounds,
        first_set=first_set,
        score=np.empty(sets),
        first_parent=np.full(sets + 1, members, np.uint32),
        parents=np.empty(members, np.uint32),
        signed=signed,
        first_link=_offsets(np.bincount(link_parent, minlength=size)),
        link_child=np.empty(len(by_parent), np.uint32),
        link_bit=np.zeros(len(by_parent), np.int64),
        link_best=np.empty(len(by_parent), np.uint32),
        first_entry=_offsets(link_size[by_parent]) + np.uint32(sets),
        entry_set=np.zeros(sets + members + LANES, np.uint32),
        entry_signature=np.zeros(sets + members + LANES, np.int64),
    )

    def fill(child: int) -> None:
        run.check()
        link_of = np.empty(size, np.uint32)
        link_of[possible[child]] = link_number[first_of_child[child] : first_of_child[child + 1]]
        _fill_node(
            index, child, *table[child], ranks[child], possible[child], link_of,
            int(first_member[child]), np.empty(size, np.int64),
        )  # fmt: skip

    run.map(fill, range(size))
    return index


@functools.lru_cache(maxsize=1)
def _order_bounds(earlier: Parents, size: int) -> tuple[Longs, Indices]:
    later = np.repeat(np.arange(len(earlier)), np.array([len(each) for each in earlier], np.int64))
    others = np.fromiter(itertools.chain.from_iterable(earlier), np.int64, len(later))
    runs, members = np.append(2 * later, 2 * others + 1), np.append(others, later)
    ranked = np.argsort(runs, kind="stable")
    return np.searchsorted(runs[ranked], np.arange(2 * size + 1)), members[ranked].astype(np.uint32)


def _offsets(lengths: Sequence[int] | Longs) -> Indices:
    return np.concatenate([[0], np.cumsum(lengths)]).astype(np.uint32)


@kernel
def _fill_node(
    index: OrderIndex,
    child: int,
    scores: Floats,
    parents: Ints,
    ranks: Longs,
    possible: Longs,
    link_of: Indices,
    member: int,
    next_entry: Longs,
) -> None:
    for parent in possible:
        index.link_child[link_of[parent]] = child
        next_entry[parent] = index.first_entry[link_of[parent]]
    for bit in range(min(len(possible), SIGNED)):
        index.link_bit[link_of[index.signed[child, bit]]] = 1 << bit

    number = widen(index.first_set[child])
    for row in ranks:
        index.score[number], index.first_parent[number] = scores[row], member
        signature = 0
        for parent in parents[row]:
            if parent != NO_PARENT:
                index.parents[member] = parent
                member += 1
                signature |= index.link_bit[link_of[parent]]
        index.entry_set[number], index.entry_signature[number] = number, signature
        for parent in index.parents[index.first_parent[number] : member]:
            index.entry_set[next_entry[parent]] = number
            index.entry_signature[next_entry[parent]] = signature
            next_entry[parent] += 1
        number += 1
    index.score[number], index.first_parent[number] = -np.inf, member
    index.entry_set[number] = number

    for parent in possible:
        index.link_best[link_of[parent]] = index.entry_set[index.first_entry[link_of[parent]]]


@inlined
def last_parent(index: OrderIndex, position: Ints, number: int) -> int:
    """The latest position among a set's parents; -1 for the empty set."""
    latest = -1
    for member in range(index.first_parent[number], index.first_parent[number + 1]):
        latest = max(latest, position[index.parents[np.uint64(member)]])
    return latest


@inlined
def window(index: OrderIndex, position: Ints, node: int) -> tuple[int, int]:
    """The last position among the nodes that it must follow, and the first among those after."""
    first = index.first_bound[2 * node : 2 * node + 3]
    latest, earliest = -1, len(position)
    for other in index.bounds[first[0] : first[1]]:
        latest = max(latest, position[other])
    for other in index.bounds[first[1] : first[2]]:
        earliest = min(earliest, position[other])
    return latest, earliest


@inlined
def blocked_from(index: OrderIndex, position: Ints, node: int, limit: int) -> int:
    """The signature of the node's signed parents that stand at `limit` or later."""
    blocked = 0
    for bit in range(SIGNED):
        blocked |= widen(position[index.signed[node, bit]] >= limit) << bit
    return blocked


@inlined
def first_fit(
    index: OrderIndex, position: Ints, start: int, stop: int, bar: int, blocked: int, limit: int
) -> int:
    """The first set in a run of entries that is better than set `bar` and lies before `limit`.

    `blocked` may hold only signed parents at `limit` or later.
    """
    while start < stop and index.entry_set[np.uint64(start)] < bar:
        hits = zero_lanes(load(index.entry_signature, start) & blocked)
        while hits:
            entry = start + lowest_bit(hits)
            number = widen(index.entry_set[np.uint64(entry)])
            if entry >= stop or number >= bar:
                return NO_SET
            if last_parent(index, position, number) < limit:
                return number
            hits &= hits - 1
        start += LANES
    return NO_SET


@inlined
def best_set(index: OrderIndex, position: Ints, start: int, blocked: int, limit: int) -> int:
    """The first of a node's own sets from `start` on that lies before `limit`."""
    while True:
        hits = zero_lanes(load(index.entry_signature, start) & blocked)
        while hits:
            number = start + lowest_bit(hits)
            if last_parent(index, position, number) < limit:
                return number
            hits &= hits - 1
        start += LANES
