"""Running an algorithm under supervision, and checking its answer."""

import math
from collections.abc import Callable, Sequence

from dagsmith.graph.equivalence import cpdag
from dagsmith.graph.graph import Graph
from dagsmith.graph.numbering import name_arcs
from dagsmith.knowledge.knowledge import Knowledge
from dagsmith.knowledge.rules import ParentRules
from dagsmith.learning.objective import ListedObjective, Objective, OracleObjective
from dagsmith.learning.result import Result
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.run import Run
from dagsmith.search.problem import (
    ORDERINGS,
    Algorithm,
    Improvement,
    Incumbent,
    Parents,
    Problem,
    traits_of,
)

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
    traits = traits_of(algorithm)
    _check_fit(algorithm, objective, rules, start)
    best, test_description = Incumbent(rules.couplings), None

    def work() -> None:
        nonlocal test_description
        source, test = objective.source(rules), None
        if traits.takes_test:
            test, test_description = objective.test()
        # With a network in hand from the outset, a stop at any moment has an answer.
        for parents in () if traits.finds_class else (first, rules.required):
            if parents is not None and best.parents is None:
                best.offer(objective.total(parents), parents)
                run.check()
        algorithm.search(Problem(source, rules, first, seed, objective.names, test), run, best)
        if traits.finds_class and best.parents is not None:
            best.offer(objective.total(best.parents), best.parents)

    run.supervise(work, _reporter(best, run, callback))
    seconds = best.clock.seconds
    if best.parents is None:
        raise no_answer(run, rules)
    graph = checked_graph(best.parents, objective, knowledge)
    limits = {rules.max_parents, objective.max_parents, best.max_parents}
    score = objective.total(best.parents)
    bound = score if best.is_optimal else best.bound
    equivalents = class_of(graph, knowledge, rules, objective.names)
    return Result(
        graph=equivalents if traits.finds_class else graph,
        cpdag=equivalents,
        score=score if math.isfinite(score) else None,
        bound=None if bound is None else max(bound, score),
        max_parents=min((limit for limit in limits if limit is not None), default=None),
        status="optimal" if best.is_optimal else run.status,
        seconds=seconds,
        calls=int(best.calls),
        trace=tuple(best.trace),
        algorithm=algorithm.name,
        score_name=objective.score_name,
        score_description=objective.description,
        score_equivalent=objective.equivalent,
        test_description=test_description,
        notes=objective.notes(knowledge) + tuple(best.notes),
        details=best.details,
    )


def class_of(dag: Graph, knowledge: Knowledge, rules: ParentRules, names: Sequence[str]) -> Graph:
    """The CPDAG, where an arc stays directed if its reverse alone breaks a statement."""
    barred = list(knowledge.forbid)
    if rules.within is not None:
        place = {name: node for node, name in enumerate(names)}
        barred += [(two, one) for one, two in dag.arcs if not rules.within[place[one], place[two]]]
    return cpdag(dag, knowledge.require, barred)


def _check_fit(
    algorithm: Algorithm, objective: Objective, rules: ParentRules, start: Graph | None
) -> None:
    """Refuse by name whatever the algorithm would have to ignore."""
    name, traits = algorithm.name, traits_of(algorithm)
    kinds = rules.coupling_kinds()
    if rules.limits:
        kinds.add("parent_limits")
    refused = kinds - traits.enforces
    if traits.enforces == ORDERINGS and not (refused or rules.is_ordering):
        refused = {"tiers together with before"}
    if refused:
        hint = " (it can if every variable is in a tier)" * ("tiers" in refused)
        raise InputError(
            f"{name} cannot enforce {', '.join(sorted(refused))}{hint}; use auto, ilp or anneal"
        )
    if start is not None and not traits.takes_start:
        raise InputError(f"{name} takes no starting graph")
    if isinstance(objective, ListedObjective) and not traits.takes_listed:
        raise InputError(f"{name} needs a table of data, and these are local scores")
    if isinstance(objective, OracleObjective) and not traits.finds_class:
        raise InputError(f"{name} needs data; an oracle alone suits algorithms such as pc")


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


def no_answer(run: Run, rules: ParentRules | None = None) -> BaseException:
    if run.status == "interrupted":
        return KeyboardInterrupt()
    if run.status == "time_limit":
        return InputError("the time limit passed before any network was found")
    if run.status == "memory_limit":
        return InputError("the memory limit was reached before any network was found")
    if rules and rules.couplings:
        return InputError(
            "no network that obeys the knowledge was found; ilp can tell if there is one"
        )
    return InputError("no network that obeys the knowledge has a finite score")


def checked_graph(parents: Parents, objective: Objective, knowledge: Knowledge) -> Graph:
    """A wrong answer is the algorithm's fault and not the input's, so it is no InputError."""
    try:
        graph = Graph(objective.nodes, name_arcs(parents, objective.names))
    except InputError as error:
        raise RuntimeError(f"the algorithm returned no DAG: {error}") from error
    if breaches := knowledge.breaches(graph):
        raise RuntimeError(f"the algorithm broke the knowledge: {'; '.join(breaches)}")
    return graph
