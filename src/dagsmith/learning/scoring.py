"""Scoring a given graph."""

import math
from dataclasses import dataclass

from dagsmith.graph.graph import Graph
from dagsmith.knowledge.knowledge import Knowledge
from dagsmith.learning.objective import Objective
from dagsmith.runtime.errors import InputError


@dataclass(frozen=True)
class GraphScore:
    """A graph's score, and each node's part in it. `float()` gives the score."""

    score: float
    local: dict[str, float]
    score_name: str
    score_description: str
    notes: tuple[str, ...]

    def __float__(self) -> float:
        return self.score


def score_graph(objective: Objective, graph: Graph) -> GraphScore:
    by_name = {
        objective.names[child]: objective.local(child, parents)
        for child, parents in enumerate(objective.parents_in(graph))
    }
    for name, value in by_name.items():
        if not math.isfinite(value):
            raise InputError(
                f"{name!r} has no finite score with its parents in this graph, "
                f"under {objective.description}"
            )
    return GraphScore(
        math.fsum(by_name.values()),
        {node: by_name[node] for node in objective.nodes},
        objective.score_name,
        objective.description,
        objective.notes(Knowledge()),
    )
