"""Results in words."""

from collections.abc import Sequence

from dagsmith.data.wording import counted
from dagsmith.graph.pairs import Pair
from dagsmith.learning.result import Result
from dagsmith.learning.scoring import GraphScore
from dagsmith.learning.tabulate import CandidateSets
from dagsmith.runtime.workers import Status
from dagsmith.search.problem import Improvement
from dagsmith.views.layout import aligned, limit_on_parents, section

_ENDINGS: dict[Status, str] = {
    "optimal": "proved optimal",
    "finished": "finished",
    "time_limit": "stopped at the time limit",
    "memory_limit": "stopped at the memory limit",
    "interrupted": "interrupted",
}


def summarise(result: Result) -> str:
    """The score, the search and the arcs, with those whose direction is open set apart."""
    graph = result.graph
    settled = set(result.cpdag.arcs)
    joined = {node for pair in (*graph.arcs, *graph.edges) for node in pair}
    # Only a score under which equivalent networks tie lets us say what the data cannot tell.
    open_heading = (
        "Direction not determined by the data (an equivalent network reverses the arc and ties):"
        if result.score_equivalent
        else "Direction reversed in an equivalent network (which may score differently):"
    )
    sections = [
        aligned(_facts(result)),
        section("Direction shared by all equivalent networks:", _arrows(result.cpdag.arcs)),
        section(open_heading, _arrows([arc for arc in graph.arcs if arc not in settled])),
        section("Direction not determined by the tests:", _arrows(graph.edges, "--")),
        section("Without arcs:", [(node,) for node in graph.nodes if node not in joined]),
    ]
    return "\n\n".join(filter(None, sections))


def spell_progress(best: Improvement) -> str:
    score = f"best score {best.score:.4f}"
    if best.bound is None:
        return score
    return f"{score}, bound {best.bound:.4f}, {_gap(best.score, best.bound)}"


def summarise_score(scored: GraphScore) -> str:
    total = aligned([("Score", f"{scored.score:.4f}", scored.score_description)])
    local = [(node, f"{value:14.4f}") for node, value in scored.local.items()]
    return f"{total}\n\n{section('By node:', local)}"


def summarise_candidates(table: CandidateSets) -> str:
    size = f"{counted(table.count, 'parent set')} for {counted(len(table.names), 'variable')}"
    coverage = "complete" if table.complete else "not complete"
    return aligned(
        [
            ("Table", size),
            ("Score", str(table.score_name)),
            (
                "Search",
                f"{_ENDINGS[table.status]}; {coverage}{limit_on_parents(table.max_parents)}",
            ),
        ]
    )


def _facts(result: Result) -> list[tuple[str, str]]:
    graph = result.graph
    size = f"{counted(len(graph.nodes), 'node')}, {counted(len(graph.arcs), 'arc')}"
    ending = f"{_ENDINGS[result.status]} after {result.seconds:.2f} s"
    proof = "" if result.status == "optimal" else "; not proved optimal"
    if graph.edges:
        size += f", {counted(len(graph.edges), 'undirected edge')}"
    facts = [("Network", size + limit_on_parents(result.max_parents))]
    if result.score is not None:
        facts.append(("Score", f"{result.score:.4f}  {result.score_description}; higher is better"))
    if result.knowledge_cost is not None:
        free = f"the best score without it is {result.score_without_knowledge:.4f}"
        facts.append(("Knowledge", f"costs {result.knowledge_cost:.4f}; {free}"))
    if result.test_description is not None:
        facts.append(("Test", result.test_description))
    facts.append(("Search", f"{result.algorithm}, {ending}{proof}"))
    if result.score is not None and result.bound is not None and result.status != "optimal":
        facts.append(("Bound", f"{result.bound:.4f}  {_gap(result.score, result.bound)}"))
    return facts


def _gap(score: float, bound: float) -> str:
    share = f" ({(bound - score) / abs(score):.3%})" if score else ""
    return f"gap {bound - score:.4f}{share}"


def _arrows(arcs: Sequence[Pair], mark: str = "->") -> list[tuple[str, str]]:
    return [(parent, f"{mark}  {child}") for parent, child in arcs]
