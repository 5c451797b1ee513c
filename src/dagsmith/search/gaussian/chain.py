"""One network under search, and the rounds in which workers improve blocks of its order."""

import itertools
import math

import numpy as np

from dagsmith.criteria.gaussian import GaussianCriterion
from dagsmith.runtime.arrays import Ints
from dagsmith.runtime.chance import new_stream
from dagsmith.runtime.run import Run
from dagsmith.search.gaussian.insertion import Worker, new_worker
from dagsmith.search.gaussian.memo import new_memo, set_surcharge
from dagsmith.search.gaussian.meter import CALLS, MOVES, WORK, new_meter
from dagsmith.search.gaussian.network import families_of, new_network, set_families, set_order
from dagsmith.search.gaussian.rounds import REFIT, play_round
from dagsmith.search.problem import Incumbent, Parents, Problem


class Chain:
    """Offers its network to `best` after every change. Work is in rough nanoseconds."""

    def __init__(
        self, criterion: GaussianCriterion, problem: Problem, run: Run, best: Incumbent
    ) -> None:
        self.size = problem.size
        self.parent_limit = min(problem.rules.parent_limit, criterion.parent_limit)
        self.blocks = _block_count(self.size)
        self.work = 0
        self._run, self._best = run, best
        self._generator = np.random.default_rng(problem.seed)
        self._memo = new_memo(problem.rules, self.parent_limit)
        self._network, checkpoint = (new_network(self.size, self.parent_limit) for _ in range(2))
        self._workers = [
            new_worker(
                criterion,
                self._network,
                checkpoint,
                self._memo,
                new_meter(run.stop_flag),
                new_stream(self._generator),
            )
            for _ in range(self.blocks)
        ]

    @property
    def score(self) -> float:
        return math.fsum(self._network.scores.tolist())

    @property
    def objective(self) -> float:
        """The score less surcharges: what the moves try to raise."""
        return self.score - self._memo.surcharge[0] * int(self._network.degree.sum())

    @property
    def families(self) -> Parents:
        return families_of(self._network)

    def set_families(self, families: Parents) -> None:
        """Start again from these families. `refit` must come before any other move."""
        set_families(self._network, families, self._workers[0].mover.scorer)
        self._best.count(self.size)
        self._offer()

    def set_order(self, order: Ints) -> None:
        """Start again from an order that agrees with the present families."""
        set_order(self._network, order)

    def refit(self, surcharge: float, most_work: float) -> None:
        """Fit every family to the present order, with each arc costing `surcharge` extra."""
        set_surcharge(self._memo, surcharge)
        self.play(REFIT, most_work, 0.0, 0.0)

    def play(
        self, move: int, work: float, temperature: float, hopeless: float, *, whole: bool = False
    ) -> float:
        """One round on fresh blocks, or on the whole order. Returns the fewest moves per node.

        Blocks get equal work, whatever their length, so that threads finish together.
        """
        blocks = [(0, self.size)] if whole else self._draw_blocks()
        workers, share = self._workers[: len(blocks)], int(work / len(blocks))
        for worker, (first, end) in zip(workers, blocks, strict=True):
            worker.block[:] = first, end - 1
            worker.meter.counts.fill(0)

        def task(worker: Worker) -> None:
            play_round(worker, move, share, temperature, hopeless)

        self._run.map(task, workers)
        counts = np.array([worker.meter.counts for worker in workers])
        self.work += int(counts[:, WORK].sum())
        self._best.count(int(counts[:, CALLS].sum()))
        self._offer()
        return min(counts[:, MOVES] / [end - first for first, end in blocks])

    def _draw_blocks(self) -> list[tuple[int, int]]:
        """Cuts stray far from even spacing, so that few pairs of nodes are always kept apart."""
        shares = np.arange(1, self.blocks) + self._generator.uniform(-0.7, 0.7, self.blocks - 1)
        cuts = {int(share * self.size / self.blocks) for share in shares}
        return list(itertools.pairwise([0, *sorted(cuts), self.size]))

    def _offer(self) -> None:
        if self._best.beaten_by(score := self.score):
            self._best.offer(score, self.families)


def _block_count(size: int) -> int:
    """Fixed by the problem and not by the threads. Short blocks would hem in the moves."""
    return 1 if size < 32 else 2 if size < 2000 else 4 if size < 5000 else 8
