"""Listing or averaging networks under supervision."""

from collections.abc import Callable

import numpy as np

from dagsmith.candidates.table import Families
from dagsmith.graph.averaging import ArcProbabilities
from dagsmith.knowledge.knowledge import Knowledge
from dagsmith.learning.driver import checked_graph, no_answer
from dagsmith.learning.networks import Networks
from dagsmith.learning.objective import ListedObjective, Objective
from dagsmith.runtime.arrays import Floats
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.run import Run
from dagsmith.search.many.harvest import Harvest, Wish
from dagsmith.search.many.posterior import arc_posteriors
from dagsmith.search.many.ranking import Ranking
from dagsmith.search.problem import Incumbent, Parents, Problem

_MOST_CHECKED = 20  # From each end of the list.
# Seconds for listing nearby networks, after a stop that left no list.
_GRACE, _RESERVE_A_NODE = 0.1, 0.005
_USUALLY_PROVED = 30
_PRUNED = (
    "only the listed parent sets are allowed, and pruning drops sets that are in good networks; "
    "start from the data to have them all"
)


def list_networks(
    objective: Objective,
    knowledge: Knowledge,
    wish_for: Callable[[float], Wish],
    run: Run,
    seed: int,
) -> Networks:
    rules = objective.without_constants(objective.rules(knowledge))
    best, rankings = Incumbent(rules.couplings), []

    def work() -> None:
        problem = Problem(objective.source(rules), rules, None, seed, objective.names)
        best.offer(objective.total(rules.required), rules.required)
        rankings.append(Ranking(problem, wish_for, run, best))
        rankings[0].search()

    reserve = 0.0
    if run.time_limit is not None and rules.size > _USUALLY_PROVED:
        reserve = min(run.time_limit / 5, rules.size * _RESERVE_A_NODE)
        run.time_limit -= reserve
    run.supervise(work)
    if best.parents is None:
        raise no_answer(run, rules)
    [ranking] = rankings
    if ranking.harvest is None:
        extra = Run(None if run.status == "finished" else _GRACE + reserve, run.threads)
        extra.supervise(lambda: ranking.settle_for_nearby(extra))
    harvest = ranking.harvest or _alone(best.parents, objective, wish_for(best.score))
    for row in (*harvest.rows[:_MOST_CHECKED], *harvest.rows[_MOST_CHECKED:][-_MOST_CHECKED:]):
        checked_graph(harvest.parents(row), objective, knowledge)
    limits = (ranking.max_parents, rules.max_parents, objective.max_parents)
    return Networks(
        nodes=objective.nodes,
        complete=ranking.is_complete,
        mec=harvest.wish.classes,
        status=run.status,
        max_parents=min((limit for limit in limits if limit is not None), default=None),
        seconds=best.clock.seconds,
        score_name=objective.score_name,
        score_description=objective.description,
        notes=_source_notes(objective) + _ending_notes(ranking, harvest),
        names=objective.names,
        harvest=harvest,
        knowledge=knowledge,
    )


def average_all(objective: Objective, knowledge: Knowledge, run: Run) -> ArcProbabilities:
    rules = objective.without_constants(objective.rules(knowledge))
    if not rules.is_ordering:
        kinds = ", ".join(sorted(rules.coupling_kinds()))
        raise InputError(f"exact posteriors cannot enforce {kinds}; average a list from enumerate")
    found: list[Floats] = []
    run.supervise(
        lambda: found.append(arc_posteriors(Problem(objective.source(rules), rules), run))
    )
    if not found:
        raise no_answer(run, rules)
    names = objective.names
    arcs = {(names[u], names[v]): float(found[0][u, v]) for u, v in np.argwhere(found[0]).tolist()}
    prior = "uniform over orders and the DAGs that fit them"
    return ArcProbabilities(objective.nodes, arcs, prior, _source_notes(objective), knowledge.judge)


def _alone(parents: Parents, objective: Objective, wish: Wish) -> Harvest:
    table = [Families.of([(objective.local(*family), family[1])]) for family in enumerate(parents)]
    harvest = Harvest(table, wish)
    harvest.add(np.zeros((1, len(table)), np.int32), np.zeros(1))
    harvest.trim()
    return harvest


def _source_notes(objective: Objective) -> tuple[str, ...]:
    if isinstance(objective, ListedObjective):
        return () if objective.is_unpruned else (_PRUNED,)
    return objective.notes(Knowledge())


def _ending_notes(ranking: Ranking, harvest: Harvest) -> tuple[str, ...]:
    if ranking.is_complete:
        return ()
    if not ranking.is_proved:
        return ("no list could be proved, so these are networks near the best one found",)
    reason = "the cap on the count was reached" if harvest.is_capped else "the search ended early"
    return (f"{reason}; no network is missing that scores above the last one listed",)
