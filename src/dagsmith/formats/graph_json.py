"""Graphs and results as JSON."""

from dataclasses import asdict
from typing import Any

from dagsmith.data.bins import Bins
from dagsmith.formats.networks.fields import bins_in, field
from dagsmith.formats.networks_json import consensus_fields
from dagsmith.formats.versioned_json import spell_fields, versioned_object
from dagsmith.graph.averaging import Consensus
from dagsmith.graph.graph import Graph
from dagsmith.learning.result import Result
from dagsmith.resampling.strengths import Strengths
from dagsmith.runtime.errors import InputError


def parse(text: str) -> Graph:
    fields = versioned_object(text)
    if "arcs" not in fields:
        raise InputError("expected the key 'arcs', with a list of [parent, child] pairs")
    if not isinstance(fields.get("nodes", []), list):
        raise InputError("'nodes' must be a list of names")
    return Graph(fields.get("nodes"), fields["arcs"], fields.get("edges", ()))


def parse_bins(text: str) -> dict[str, Bins]:
    """The cuts with which a result was learnt."""
    return {
        name: bins_in(each)
        for name, each in field(versioned_object(text), "bins", dict, {}).items()
    }


def spell(network: Graph | Result | Consensus) -> str:
    if isinstance(network, Strengths):
        return spell_fields(consensus_fields(network) | _strength_fields(network))
    if isinstance(network, Consensus):
        return spell_fields(consensus_fields(network))
    fields = _graph_fields(network) if isinstance(network, Graph) else _result_fields(network)
    return spell_fields(fields)


def _bin_fields(result: Result) -> dict[str, Any]:
    return {name: asdict(bins) for name, bins in result.bins.items()}


def _graph_fields(graph: Graph) -> dict[str, Any]:
    return {"nodes": graph.nodes, "arcs": graph.arcs, "edges": graph.edges}


def _strength_fields(found: Strengths) -> dict[str, Any]:
    direction = found.direction
    return {
        "strengths": [
            {"from": arc[0], "to": arc[1], "strength": strength, "direction": direction[arc]}
            for arc, strength in found.strength.items()
        ],
        "threshold": found.threshold,
        "replicates": found.replicates,
        "algorithm": found.result.algorithm,
        "score_description": found.result.score_description,
        "test_description": found.result.test_description,
        "status": found.status,
        "seconds": found.seconds,
        "bins": _bin_fields(found.result),
        "notes": found.notes,
    }


def _result_fields(result: Result) -> dict[str, Any]:
    return _graph_fields(result.graph) | {
        "cpdag": {"arcs": result.cpdag.arcs, "edges": result.cpdag.edges},
        "score": result.score,
        "score_name": result.score_name,
        "score_description": result.score_description,
        "score_without_knowledge": result.score_without_knowledge,
        "knowledge_cost": result.knowledge_cost,
        "test_description": result.test_description,
        "algorithm": result.algorithm,
        "bound": result.bound,
        "max_parents": result.max_parents,
        "status": result.status,
        "seconds": result.seconds,
        "calls": result.calls,
        "details": dict(result.details),
        "bins": _bin_fields(result),
        "notes": result.notes,
        "trace": result.trace,
    }
