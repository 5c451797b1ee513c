"""The headline figures of a report, which claim no more than the result does."""

from collections.abc import Iterator
from typing import NamedTuple

from dagsmith.data.wording import counted
from dagsmith.learning.result import Result
from dagsmith.views.layout import limit_on_parents
from dagsmith.views.pictures.subject import Subject


class Fact(NamedTuple):
    heading: str
    figure: str
    detail: str
    is_proof: bool = False


def network_facts(subject: Subject) -> Iterator[Fact]:
    graph = subject.graph
    links = counted(len(graph.arcs), "arc")
    if graph.edges:
        links += f" and {counted(len(graph.edges), 'undirected edge')}"
    if subject.undetermined:
        links += f", {len(subject.undetermined):,} with an open direction"
    yield Fact("Network", counted(len(graph.nodes), "node"), links)
    if network := subject.fitted:
        discrete = sum(bool(network.states(node)) for node in graph.nodes)
        yield Fact(
            "Variables", f"{discrete:,} discrete", f"{len(graph.nodes) - discrete:,} continuous"
        )
    if subject.bootstrap:
        kept = f"The averaged network has the arcs stronger than {subject.bootstrap.threshold:.3f}"
        yield Fact("Bootstrap", counted(subject.bootstrap.replicates, "replicate"), kept)


def search_facts(result: Result) -> Iterator[Fact]:
    if result.score is not None:
        yield Fact("Score", f"{result.score:,.4f}", f"{result.score_description}; higher is better")
    yield _proof(result)
    is_whole = result.status in ("optimal", "finished")
    ending = "Finished" if is_whole else f"Stopped ({result.status.replace('_', ' ')})"
    test = f"; test: {result.test_description}" if result.test_description else ""
    yield Fact("Search", result.algorithm, f"{ending} after {result.seconds:.2f} s{test}")
    if result.knowledge_cost is not None:
        free = f"The best score without it is {result.score_without_knowledge:,.4f}"
        yield Fact("Cost of the knowledge", f"{result.knowledge_cost:,.4f}", free)


def _proof(result: Result) -> Fact:
    scope = f"No allowed network{limit_on_parents(result.max_parents)}"
    scope += "," * (result.max_parents is not None)
    if result.status == "optimal":
        return Fact("Proof", "Proved optimal", f"{scope} scores higher", is_proof=True)
    if result.score is None or result.bound is None:
        return Fact("Proof", "Not proved optimal", "No bound is known: a better network may exist")
    gap = f"{scope} scores above {result.bound:,.4f}: a gap of {result.bound - result.score:,.4f}"
    return Fact("Proof", "Not proved optimal", gap)
