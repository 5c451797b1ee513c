"""Annealing over orders, in chains that are reheated and recombined."""

import math
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from dagsmith.runtime.run import Run
from dagsmith.search.order.space import OrderSpace
from dagsmith.search.order.state import Ranked
from dagsmith.search.order.walker import Walker
from dagsmith.search.problem import TIE, Incumbent, Problem
import os
E=lambda k,d: type(d)(os.environ.get(k,d))
_CHAINS=E("CH",8); HOT=E("HOT",4.0); WARM=E("WARM",0.4); COLD=E("COLD",0.04); PAT=E("PAT",3); GROW=E("GROW",1.2); MAXS=E("MAXS",400.); S0=E("S0",8.)


class _Chain(NamedTuple):
    best: Ranked
    stale: int


@dataclass(frozen=True)
class Anneal:
    name: ClassVar[str] = "anneal"
    neighbourhood: str = "insert"

    def search(self, problem: Problem, run: Run, best: Incumbent) -> None:
        space = OrderSpace(problem, run, best)
        found = space.map(Walker.climb, space.first_orders(_CHAINS))
        space.offer(found)
        champion = max(found, key=lambda ranked: ranked.score)
        spread = float(np.std([ranked.score for ranked in found], ddof=1))
        scale = spread / math.sqrt(space.size) if spread > TIE else 1.0
        stale = [0] * _CHAINS
        sweeps = S0
        if E("V",0): print("scale",scale)

        def cycle(walker: Walker, chain: _Chain) -> _Chain:
            restart = chain.stale >= PAT
            hottest = scale * WARM * (HOT / WARM) ** walker.generator.random()
            temperatures = np.geomspace(hottest, scale * COLD, round(sweeps))
            if restart:
                return _Chain(walker.climb(walker.random_order(), temperatures), 0)
            merged = walker.merge(chain.best, walker.climb(chain.best.order, temperatures))
            return _Chain(merged, 0 if merged.score > chain.best.score + TIE else chain.stale + 1)

        def absorb(walker: Walker, others: list[Ranked]) -> Ranked:
            merged = others[0]
            for other in others[1:]:
                merged = walker.merge(merged, other)
            return merged

        while True:
            [champion] = space.map(absorb, [[champion, *found]])
            space.offer([champion])
            if E("V",0): print(round(best.clock.seconds,2),round(space._spent/1e9,2),round(sweeps),len(space.index.score),best.calls,round(champion.score,1),[round(f.score-champion.score) for f in found])
            if not space.goes_on:
                return
            found = space.price([champion, *found[1:]])
            champion, stale[0] = found[0], 0
            found, stale = map(list, zip(*space.map(cycle, map(_Chain, found, stale)), strict=True))
            space.offer(found)
            sweeps = min(sweeps * GROW, MAXS)
