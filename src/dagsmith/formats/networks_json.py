"""Lists of networks and the probabilities of arcs, as JSON."""

import json
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from dagsmith.formats.versioned_json import spell_fields
from dagsmith.graph.averaging import ArcProbabilities, Consensus
from dagsmith.graph.pairs import Pair
from dagsmith.learning.networks import Networks

_PLAIN_FIELDS = (
    "complete", "mec", "dags", "status", "max_parents", "seconds", "score_name",
    "score_description", "notes",
)  # fmt: skip


def pieces(networks: Networks, more: Mapping[str, Any]) -> Iterator[str]:
    """The text in blocks, with a line for each network, so that it is never whole in memory."""
    fields = {"count": len(networks)} | {name: getattr(networks, name) for name in _PLAIN_FIELDS}
    yield spell_fields({**probability_fields(networks.probabilities), **fields, **more})[:-2]
    separator, numbers = ',\n  "networks": [\n', range(len(networks.names))
    spelt = cache(lambda node, row: json.dumps(networks.family_arcs(node, row))[1:-1])
    for block in networks.blocks():
        lines = (
            f'    {{"arcs": [{", ".join(filter(None, map(spelt, numbers, row, strict=True)))}], '
            f'"score": {score}, "weight": {weight}, "members": {members}}}'
            for row, score, weight, members in zip(*(each.tolist() for each in block), strict=True)
        )
        yield separator + ",\n".join(lines)
        separator = ",\n"
    yield "\n  ]\n}\n"


def probability_fields(found: ArcProbabilities) -> dict[str, Any]:
    return {
        "nodes": found.nodes,
        "prior": found.prior,
        "arc_probabilities": _triples(found.arcs),
        "adjacency_probabilities": _triples(found.adjacencies),
        "notes": found.notes,
    }


def consensus_fields(consensus: Consensus) -> dict[str, Any]:
    return {
        "nodes": consensus.graph.nodes,
        "arcs": consensus.graph.arcs,
        "weights": [consensus.weights[arc] for arc in consensus.graph.arcs],
        "undetermined": consensus.undetermined,
        "left_out": consensus.left_out,
        "breaches": consensus.breaches,
    }


def _triples(probabilities: Mapping[Pair, float]) -> list[tuple[str, str, float]]:
    return [(*pair, probabilities[pair]) for pair in sorted(probabilities)]
