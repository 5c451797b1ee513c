"""The best networks in order: first the optimum, then ever wider bands of scores below it."""

import dataclasses
import math
from collections.abc import Callable

import numpy as np

from dagsmith.candidates.listing import Listing, list_sets
from dagsmith.candidates.table import Families, ScoreTable
from dagsmith.runtime.run import Run
from dagsmith.runtime.steps import SECOND, outcome
from dagsmith.search.alternatives import Alternatives
from dagsmith.search.auto import Auto
from dagsmith.search.many.collectors import Collector
from dagsmith.search.many.harvest import Harvest, Wish
from dagsmith.search.problem import TIE, Incumbent, Problem, order_of

_FIRST_MARGIN = 4.0
_FIRST_BAND = 0.50007  # Odd, to keep the edges of bands away from ties at round scores.
_SPARE_LISTING, _USUAL_LISTING = SECOND, 60 * SECOND


class Ranking:
    """At any stop, `harvest` holds a list that is whole down to its last network, if `is_proved`.

    Otherwise it holds networks near the best one found.
    """

    def __init__(
        self, problem: Problem, wish_for: Callable[[float], Wish], run: Run, best: Incumbent
    ) -> None:
        """`wish_for` is given the best score."""
        self.harvest: Harvest | None = None
        self.is_complete = self.is_proved = False
        self.max_parents: int | None = None
        self._problem, self._wish_for, self._run, self._best = problem, wish_for, run, best

    def search(self) -> None:
        Auto().search(self._problem, self._run, self._best)
        if self._best.is_optimal:
            self._widen(self._all_sets, is_proved=True)

    def settle_for_nearby(self, run: Run) -> None:
        """List the networks near the best one that fit its order, which takes little time."""
        rules = self._problem.rules
        order = order_of(self._best.parents or (), rules.earlier)
        previous = dict(zip(order[1:], order, strict=False))
        chain = tuple((previous[node],) if node in previous else () for node in range(len(order)))
        self._problem = dataclasses.replace(
            self._problem, rules=dataclasses.replace(rules, earlier=chain)
        )
        self._run = run
        self._widen(self._nearby_sets, is_proved=False)

    def _widen(self, sets_for: Callable[[float], Listing | None], is_proved: bool) -> None:
        """Raise the margin until the wish is met."""
        wish = self._wish_for(self._best.score)
        margin = _FIRST_MARGIN if wish.margin is None else wish.margin
        while (listing := sets_for(margin)) is not None:
            harvest, is_filled = Harvest(listing.table, wish), False
            try:
                self._fill(harvest, margin)
                is_filled = True
            finally:
                if harvest.count > (self.harvest.count if self.harvest and not is_filled else 0):
                    self.harvest, self.max_parents = harvest, listing.max_parents
                    self.is_proved = is_proved
            if wish.margin is not None or harvest.cutoff < math.inf or margin > 1e150:
                self.is_complete = self.is_proved and not harvest.is_capped
                return
            margin *= 2 if margin < 256 else margin

    def _fill(self, harvest: Harvest, margin: float) -> None:
        """Each band is a search of its own, and holds several times as many as all before it."""
        least, rules = harvest.top - self._best.score, self._problem.rules
        spread = sum(np.ptp(families.scores) for families in harvest.table)
        dearest = min(least + margin, spread) + harvest.tie
        collector = Collector(harvest, rules, self._best.parents or (), least, dearest, self._run)
        floor, band = -math.inf, _FIRST_BAND
        try:
            while floor < min(dearest, harvest.cutoff):
                ceiling, count = min(max(floor, least) + band, dearest), harvest.count
                collector.collect(floor, ceiling)
                floor = ceiling
                harvest.trim()
                growth = harvest.count / max(count, 1)
                band *= 4 if not collector.is_peeling else 2 if growth < 4 else 12 / max(growth, 12)
        finally:
            harvest.trim(floor)

    def _all_sets(self, margin: float) -> Listing | None:
        """Those within the margin of all their subsets, as `list_with_margin` argues."""
        source, rules, best = self._problem.source, self._problem.rules, self._best
        if isinstance(source, ScoreTable):
            return Listing(source.families)
        limit = rules.max_parents if best.max_parents is None else best.max_parents
        margin += TIE + (0 if rules.is_hereditary else max(best.relaxed_bound - best.score, 0))
        most = _USUAL_LISTING if self._run.time_limit is None else math.inf
        attempts = [(limit, most)]
        if rules.max_parents is None:
            least = best.most_parents
            attempts = [(limit, _SPARE_LISTING), (least + 1, _SPARE_LISTING), (least, most)]
        for each, budget in attempts:
            if limit is None or each is None or each <= limit:
                within = dataclasses.replace(rules, max_parents=each)
                steps = list_sets(source, within, budget, self._run, margin=margin)
                if (found := outcome(steps)[0]) is not None:
                    best.count(found.calls)
                    return found if limit is None else found._replace(max_parents=each)
        return None

    def _nearby_sets(self, margin: float) -> Listing:
        """Each node's alternatives among its predecessors in the best network."""
        problem, parents = self._problem, self._best.parents or ()
        alternatives, table = Alternatives(problem, self._best), []
        place = np.argsort(order_of(parents, problem.rules.earlier))
        for child, members in enumerate(parents):
            self._run.check()
            scores, sets = alternatives.of(child, members)
            is_near = scores >= alternatives.score(child, members) - margin - TIE
            is_near &= np.append(place < place[child], True)[sets].all(axis=1)
            kept = sets[is_near]
            kept.view(np.uint32).sort(axis=1)  # Unsigned, so that the padding sorts last.
            table.append(Families(scores[is_near], kept))
        return Listing(tuple(table))
