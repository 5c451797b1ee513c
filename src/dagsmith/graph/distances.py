"""How far a learnt graph is from a reference."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
lazy import gadjid

from dagsmith.graph.equivalence import cpdag
from dagsmith.graph.extension import consistent_extension
from dagsmith.graph.graph import Graph
from dagsmith.graph.pairs import Pair
from dagsmith.graph.pdag import parents_matrix
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.packing import unpack

# The intervention distance takes a dense matrix, and time that grows faster than its size.
MOST_NODES_FOR_SID = 5000


@dataclass(frozen=True)
class Comparison:
    """All but `sid` compare CPDAGs. A share of nothing is None."""

    shd: int
    """Pairs of nodes that are joined differently: `missing`, `extra` and `misdirected`."""
    shd_per_arc: float | None
    missing: int
    extra: int
    misdirected: int
    skeleton_precision: float | None
    skeleton_recall: float | None
    arrow_precision: float | None
    arrow_recall: float | None
    sid: int | None
    """Ordered pairs whose causal effect the learnt parents get wrong (Peters and Bühlmann 2015)."""


def compare_graphs(learnt: Graph, truth: Graph) -> Comparison:
    """A node that only one graph has is isolated in the other."""
    if learnt.nodes and truth.nodes and set(learnt.nodes).isdisjoint(truth.nodes):
        raise InputError("the graphs have no node in common")
    found, true = _class_of(learnt), _class_of(truth)
    ours, theirs = _skeleton(found), _skeleton(true)
    arrows = len(set(found.arcs) & set(true.arcs))
    shared = len(ours & theirs)
    misdirected = shared - arrows - len(set(found.edges) & set(true.edges))
    shd = len(ours ^ theirs) + misdirected
    return Comparison(
        shd=shd,
        shd_per_arc=_share(shd, len(theirs)),
        missing=len(theirs) - shared,
        extra=len(ours) - shared,
        misdirected=misdirected,
        skeleton_precision=_share(shared, len(ours)),
        skeleton_recall=_share(shared, len(theirs)),
        arrow_precision=_share(arrows, len(found.arcs)),
        arrow_recall=_share(arrows, len(true.arcs)),
        sid=_intervention_distance(learnt, truth),
    )


def _class_of(graph: Graph) -> Graph:
    """A graph with no consistent extension stands for itself."""
    with suppress(InputError):
        return cpdag(consistent_extension(graph))
    return graph


def _skeleton(graph: Graph) -> set[Pair]:
    return {*graph.edges, *((min(arc), max(arc)) for arc in graph.arcs)}


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def _intervention_distance(learnt: Graph, truth: Graph) -> int | None:
    """Between DAGs, so each partly directed graph stands for one of its extensions."""
    names = sorted({*learnt.nodes, *truth.nodes})
    if not 2 <= len(names) <= MOST_NODES_FOR_SID:
        return 0 if len(names) < 2 else None
    true, found = (
        unpack(parents_matrix(consistent_extension(graph, force=True).arcs, names), len(names))
        for graph in (truth, learnt)
    )
    return gadjid.sid(true.view(np.int8), found.view(np.int8), "from column to row")[1]
