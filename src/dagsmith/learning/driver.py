"""Running an algorithm under supervision, and checking its answer."""

from collections.abc import Callable

from dagsmith.graph.equivalence import cpdag
from dagsmith.graph.graph import Graph
from dagsmith.graph.numbering import name_arcs
from dagsmith.knowledge.knowledge import Knowledge
from dagsmith.learning.objective import Objective
from dagsmith.learning.result import Result
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.run import Run
from dagsmith.search.problem import Algorithm, Improvement, Incumbent, Parents, Problem

Callback = Callable[[Improvement], bool | None]


def find_network(
    objective: Objective,
    algorithm: Algorithm,
    knowledge: Knowledge,
    run: Run,
    *,
    start: Graph | None = None,
    seed: int = 0,
    callback: Callback | None = None,
) -> Result:
    rules = objective.rules(knowledge)
    first = None if start is None else _starting_parents(start, objective, knowledge)
    if rules.linear and not getattr(algorithm, "takes_linear", False):
        raise InputError(f"{algorithm.name} cannot obey linear constraints; use ilp or auto")
    best = Incumbent(rules.linear)

    def work() -> None:
        source = objective.source(rules)
        # With a network in hand from the outset, a stop at any moment has an answer.
        for parents in (first, rules.required):
            if parents is not None and best.parents is None:
                best.offer(objective.total(parents), parents)
        run.check()
        algorithm.search(Problem(source, rules, first, seed), run, best)

    run.supervise(work, _reporter(best, run, callback))
    seconds = best.clock.seconds
    if best.parents is None:
        raise _no_answer(run)
    graph = _checked_graph(best.parents, objective, knowledge)
    limits = {rules.max_parents, objective.max_parents, best.max_parents}
    score = objective.total(best.parents)
    bound = score if run.status == "optimal" else best.bound
    return Result(
        graph=graph,
        cpdag=cpdag(graph, knowledge.require, knowledge.forbid),
        score=score,
        bound=None if bound is None else max(bound, score),
        max_parents=min((limit for limit in limits if limit is not None), default=None),
        status=run.status,
        seconds=seconds,
        calls=int(best.calls),
        trace=tuple(best.trace),
        algorithm=algorithm.name,
        score_name=objective.score_name,
        score_description=objective.description,
        score_equivalent=objective.equivalent,
        notes=objective.notes(knowledge) + tuple(best.notes),
        details=best.details,
    )


def _starting_parents(start: Graph, objective: Objective, knowledge: Knowledge) -> Parents:
    parents = objective.parents_in(start)
    if breaches := knowledge.breaches(start):
        raise InputError(f"the starting graph breaks the knowledge: {'; '.join(breaches)}")
    return parents


def _reporter(best: Incumbent, run: Run, callback: Callback | None) -> Callable[[], None]:
    """A function that hands the callback each improvement that it has not yet seen."""
    delivered = 0

    def report() -> None:
        nonlocal delivered
        while callback is not None and delivered < len(best.trace):
            delivered += 1
            if callback(best.trace[delivered - 1]):
                run.stop("interrupted")

    return report


def _no_answer(run: Run) -> BaseException:
    if run.status == "interrupted":
        return KeyboardInterrupt()
    if run.status == "time_limit":
        return InputError("the time limit passed before any network was found")
    if run.status == "memory_limit":
        return InputError("the memory limit was reached before any network was found")
    return InputError("no network that obeys the knowledge has a finite score")


def _checked_graph(parents: Parents, objective: Objective, knowledge: Knowledge) -> Graph:
    """A wrong answer is the algorithm's fault and not the input's, so it is no InputError."""
    try:
        graph = Graph(objective.nodes, name_arcs(parents, objective.names))
    except InputError as error:
        raise RuntimeError(f"the algorithm returned no DAG: {error}") from error
    if breaches := knowledge.breaches(graph):
        raise RuntimeError(f"the algorithm broke the knowledge: {'; '.join(breaches)}")
    return graph
