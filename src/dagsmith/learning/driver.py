"""Running an algorithm under supervision, and checking its answer."""

import math
from collections.abc import Sequence
from dataclasses import replace

from dagsmith.graph.equivalence import cpdag
from dagsmith.graph.graph import Graph
from dagsmith.graph.numbering import name_arcs
from dagsmith.knowledge.knowledge import Knowledge
from dagsmith.knowledge.rules import ParentRules
from dagsmith.learning.objective import ListedObjective, Objective, OracleObjective
from dagsmith.learning.result import Result
from dagsmith.learning.watching import UNWATCHED, Watch, Watcher
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.run import Run
from dagsmith.runtime.workers import Status
from dagsmith.search.problem import (
    ORDERINGS,
    Algorithm,
    Incumbent,
    Parents,
    Problem,
    traits_of,
)


def find_network(
    objective: Objective,
    algorithm: Algorithm,
    knowledge: Knowledge,
    run: Run,
    *,
    start: Graph | None = None,
    seed: int = 0,
    watch: Watch = UNWATCHED,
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

    def result_of(parents: Parents, score: float, status: Status) -> Result:
        graph = checked_graph(parents, objective, knowledge)
        limits = {rules.max_parents, objective.max_parents, best.max_parents}
        bound = score if status == "optimal" else best.bound
        equivalents = class_of(graph, knowledge, rules, objective.names)
        return Result(
            graph=equivalents if traits.finds_class else graph,
            cpdag=equivalents,
            score=score if math.isfinite(score) else None,
            bound=None if bound is None else max(bound, score),
            max_parents=min((limit for limit in limits if limit is not None), default=None),
            status=status,
            seconds=seconds or best.clock.seconds,
            calls=int(best.calls),
            trace=tuple(best.trace),
            algorithm=algorithm.name,
            score_name=objective.score_name,
            score_description=objective.description,
            score_equivalent=objective.equivalent,
            test_description=test_description,
            notes=objective.notes(knowledge) + tuple(best.notes),
            details=dict(best.details),
            bins=dict(objective.bins),
        )

    def so_far(parents: Parents) -> Result:
        # The search goes on meanwhile, and may change the limit that its bound is for.
        found = result_of(parents, objective.total(parents), "interrupted")
        return replace(found, bound=None, max_parents=rules.max_parents)

    seconds = 0.0
    run.supervise(work, Watcher(watch, best, run, so_far).look)
    seconds = best.clock.seconds
    if best.parents is None:
        raise no_answer(run, rules)
    status = "optimal" if best.is_optimal else run.status
    return result_of(best.parents, objective.total(best.parents), status)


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
