"""What an algorithm is given, and where it leaves what it finds."""

import math
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import ClassVar, NamedTuple, Protocol

from dagsmith.candidates.table import ScoreTable
from dagsmith.criteria.criterion import Criterion
from dagsmith.criteria.independence.bound import BoundTest
from dagsmith.criteria.scorer import local_score
from dagsmith.knowledge.couplings import Coupling, first_breach
from dagsmith.knowledge.rules import ParentRules
from dagsmith.knowledge.statements import READERS
from dagsmith.runtime.clock import Clock
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.run import Run

Parents = tuple[tuple[int, ...], ...]

# Scores this close are a tie: equivalent graphs differ by rounding alone.
TIE = 1e-7

NO_ACYCLIC_NETWORK = (
    "there is no acyclic network: every choice among the listed parent sets "
    "that obeys the knowledge has a cycle"
)

EVERY_KIND = frozenset(READERS)
ORDERINGS = frozenset(["before", "tiers", "parent_limits"])

# The trace takes a new bound once it has closed this share of the gap.
_NOTABLE = 0.02


@dataclass(frozen=True)
class Problem:
    """Numbered nodes, a way to score their families, and the rules that the answer must obey.

    `start` is acyclic and obeys the rules; so does every set of a `source` that is a table.
    """

    source: Criterion | ScoreTable
    rules: ParentRules
    start: Parents | None = None
    seed: int = 0
    names: tuple[str, ...] = ()
    test: BoundTest | None = None

    @property
    def size(self) -> int:
        return self.rules.size

    def score(self, child: int, parents: Sequence[int]) -> float:
        """Of one family, whatever the source."""
        if isinstance(self.source, ScoreTable):
            return self.source.families[child].score_of(parents)
        return float(local_score(self.source, child, parents))

    def start_order(self) -> list[int]:
        """An order that fits the starting graph, or else the required arcs."""
        return order_of(self.start or self.rules.required, self.rules.earlier)


def order_of(parents: Parents, earlier: Parents = ()) -> list[int]:
    """A topological order that also puts each node after its `earlier` ones, if there is one."""
    sorter = TopologicalSorter(dict(enumerate(parents)))
    for node, others in enumerate(earlier):
        sorter.add(node, *others)
    try:
        return list(sorter.static_order())
    except CycleError:
        if not earlier:
            raise
        return order_of(parents)


class Improvement(NamedTuple):
    seconds: float
    score: float
    bound: float | None


class Incumbent:
    """The best network so far, with the history of improvements. Safe to share across threads."""

    def __init__(self, couplings: tuple[Coupling, ...] = ()) -> None:
        self._couplings = couplings
        self.is_optimal = False
        self.relaxed_bound = math.inf  # As `bound`, but for networks that may break the couplings.
        self.parents: Parents | None = None
        self.score = -math.inf
        self.bound: float | None = None
        self.max_parents: int | None = None  # The bound is for networks within this limit.
        self.calls = 0
        self.details: dict[str, int] = {}
        self.notes: list[str] = []
        self.trace: list[Improvement] = []
        self.clock = Clock()
        self._lock = threading.Lock()

    @property
    def most_parents(self) -> int:
        return max(map(len, self.parents or [()]))

    def beaten_by(self, score: float) -> bool:
        return score > self.score + TIE

    def offer(self, score: float, parents: Parents) -> None:
        """Keep the network if it is the best yet. Among ties the first stays, so offer in an
        order that does not depend on the threads."""
        with self._lock:
            if self.beaten_by(score) and first_breach(self._couplings, parents) is None:
                self.score, self.parents = score, parents
                if self.max_parents is not None and self.most_parents > self.max_parents:
                    self.bound = self.max_parents = None
                    self.trace[:] = [entry._replace(bound=None) for entry in self.trace]
                self.bound = None if self.bound is None else max(self.bound, score)
                self._record()

    def claim(self, max_parents: int | None, bound: float) -> None:
        """Begin a proof about the networks within a limit. It lapses if a wider one is kept."""
        self.max_parents, self.bound = max_parents, math.inf
        self.tighten(bound)

    def tighten(self, bound: float) -> None:
        with self._lock:
            if self.bound is None or max(bound, self.score) >= self.bound:
                return
            self.bound = max(bound, self.score)
            if self.trace:
                shown = self.trace[-1].bound
                if shown is None or shown - self.bound >= _NOTABLE * (shown - self.score):
                    self._record()

    def _record(self) -> None:
        self.trace.append(Improvement(self.clock.seconds, self.score, self.bound))

    def count(self, calls: int) -> None:
        """Record values asked of the criterion: one for each family's score or each test."""
        with self._lock:
            self.calls += calls


class Traits(NamedTuple):
    """What an algorithm may declare by attributes of these names."""

    enforces: frozenset[str] = frozenset()  # Kinds of knowledge beyond arcs and `max_parents`.
    takes_test: bool = False
    takes_start: bool = True
    takes_listed: bool = True  # Local scores in place of data.
    finds_class: bool = False  # It sets `parents` to a member of the class, whatever its score.
    default_score: str | None = None

    @property
    def family(self) -> str:
        if self.finds_class:
            return "constraint-based"
        return "hybrid" if self.takes_test else "score-based"


def traits_of(algorithm: object) -> Traits:
    declared = (trait for trait in Traits._fields if hasattr(algorithm, trait))
    return Traits(**{trait: getattr(algorithm, trait) for trait in declared})


def require_room(run: Run, bytes_a_pair: int, size: int) -> None:
    """Refuse a search whose matrices over all pairs of nodes would not fit."""
    if not run.has_room(needed := bytes_a_pair * size**2):
        raise InputError(
            f"this algorithm needs {needed / 2**20:,.0f} MB for {size:,} variables, which is "
            "more than the memory limit leaves; raise the limit, or use auto"
        )


class Algorithm(Protocol):
    """Frozen settings that know how to search, with any of the `Traits`."""

    name: ClassVar[str]

    def search(self, problem: Problem, run: Run, best: Incumbent) -> None:
        """Offer networks to `best`: until stopped if the run has a time limit, else for a fixed
        amount of work that suits the problem."""
