"""The outer loop of the search over orders for Gaussian data."""

import dataclasses
import math
from collections.abc import Iterator, Sequence

from dagsmith.criteria.gaussian import GaussianCriterion
from dagsmith.runtime.arrays import Ints
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.run import Run
from dagsmith.search.gaussian.chain import Chain
from dagsmith.search.gaussian.insertion import COLD
from dagsmith.search.gaussian.rounds import KICK, REINSERT
from dagsmith.search.gaussian.schedule import Schedule, plan
from dagsmith.search.gaussian.start import BEST_EXPLAINED, WORST_EXPLAINED, pivoted_order
from dagsmith.search.greedy.tabu import Tabu
from dagsmith.search.problem import Incumbent, Parents, Problem

# Temperatures, and the losses at which a slide gives up, are in units of the price of an arc.
_DESCENT_HEAT, _DESCENT_HOPELESS = 0.2, 6.0
_REINSERT_HEAT, _REINSERT_HOPELESS = 0.5, 8.0
_KICK_HEAT, _KICK_HOPELESS = 0.3, 20.0

# Blocks halve the pace of a descent. Up to this size it is too brief to be worth sharing out.
_WIDEST_WHOLE_DESCENT = 300
_PATIENCE = 3  # Cycles without a gain before the search begins afresh.
_POLISH = Tabu(tenure=100, patience=1000)
_NARROWEST_POLISHED, _WIDEST_POLISHED = 32, 1500


def search_orders(problem: Problem, run: Run, best: Incumbent) -> Iterator[float]:
    """Offer ever better networks: until stopped if the run has a time limit, else for fixed work.

    Yields the work done so far. The problem's source must be a `GaussianCriterion`.
    """
    criterion = problem.source
    assert isinstance(criterion, GaussianCriterion)
    chain = Chain(criterion, problem, run, best)
    schedule = plan(criterion, chain.blocks)
    budget = schedule.usual_work if run.time_limit is None else math.inf
    start, required = _start_families(problem, chain.parent_limit), problem.rules.required

    chain.set_families(start)
    orders = [
        pivoted_order(criterion, start, sign, run) for sign in (WORST_EXPLAINED, BEST_EXPLAINED)
    ]
    if problem.start is None:
        _take_best_order(chain, schedule, orders, required)
        _descend(chain, schedule, whole=problem.size <= _WIDEST_WHOLE_DESCENT)
    else:
        chain.set_order(orders[0])
        chain.refit(0.0, schedule.usual_work)

    record, fruitless, restarts, polished = chain.score, 0, 0, -math.inf
    for work in schedule.cycles():
        yield chain.work
        work = min(work, budget - chain.work)
        if work <= 0:
            return
        if fruitless == _PATIENCE:
            chain.set_families(required)
            chain.set_order(orders[restarts % len(orders)])
            _descend(chain, schedule, whole=False)
            record, fruitless, restarts = chain.score, 0, restarts + 1
        _cool(chain, schedule, REINSERT, work / 2, _REINSERT_HEAT, _REINSERT_HOPELESS)
        _cool(chain, schedule, KICK, work / 2, _KICK_HEAT, _KICK_HOPELESS)
        fruitless = 0 if chain.score > record + COLD else fruitless + 1
        record = max(record, chain.score)
        # Polishing takes one thread, so a search of fixed work spends it on new records only.
        is_due = fruitless and (run.time_limit is not None or chain.score > polished + COLD)
        if is_due and _NARROWEST_POLISHED <= problem.size <= _WIDEST_POLISHED:
            # An arc may gain only in an equivalent network that no single move of a node reaches.
            _POLISH.search(dataclasses.replace(problem, start=chain.families), run, best)
            polished = chain.score


def _take_best_order(
    chain: Chain, schedule: Schedule, orders: Sequence[Ints], required: Parents
) -> None:
    """Judge each order by its strongest arcs, which are quick to find."""

    def take(order: Ints) -> float:
        chain.set_families(required)
        chain.set_order(order)
        chain.refit(schedule.surcharges[0], schedule.stage_work)
        return chain.objective

    take(max(orders, key=take))


def _descend(chain: Chain, schedule: Schedule, *, whole: bool) -> None:
    """Settle the order on the strongest arcs, then let in weaker ones, stage by stage.

    A poor order needs many weak arcs to patch it, and they make moves both slow and short-sighted.
    A stage ends when each node has moved about once without gaining the price of an arc.
    """
    for surcharge in schedule.surcharges:
        chain.refit(surcharge, schedule.stage_work)
        price = schedule.price + surcharge
        heat, hopeless = _DESCENT_HEAT * price, _DESCENT_HOPELESS * price
        end, mark, sweeps = chain.work + schedule.stage_work, chain.objective, 0.0
        while sweeps < 1 and chain.work < end:
            sweeps += chain.play(REINSERT, schedule.round_work, heat, hopeless, whole=whole)
            if chain.objective > mark + price:
                mark, sweeps = chain.objective, 0.0
    chain.refit(0.0, schedule.usual_work / 4)


def _cool(
    chain: Chain, schedule: Schedule, move: int, work: float, heat: float, hopeless: float
) -> None:
    """Make moves of one kind while the temperature falls in a straight line to nothing."""
    rounds = schedule.rounds_in(work)
    for remaining in reversed(range(rounds)):
        temperature = COLD + heat * schedule.price * remaining / rounds
        chain.play(move, work / rounds, temperature, hopeless * schedule.price)


def _start_families(problem: Problem, parent_limit: int) -> Parents:
    """The start, or else the required arcs, within what the number of rows can support."""
    required = problem.rules.required
    if (most := max(map(len, required))) > parent_limit:
        raise InputError(
            f"a variable has {most} required parents, but so few rows allow only {parent_limit}"
        )
    return tuple(
        (*fixed, *(parent for parent in family if parent not in fixed))[:parent_limit]
        for fixed, family in zip(required, problem.start or required, strict=True)
    )
