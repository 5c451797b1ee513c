"""What the constraint-based algorithms share: a skeleton first, and then its directions."""

from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass, field
from typing import ClassVar

from dagsmith.runtime.errors import check_count
from dagsmith.runtime.run import Run, StoppedError
from dagsmith.search.independence.orientation import orient
from dagsmith.search.independence.skeleton import Skeleton
from dagsmith.search.problem import Incumbent, Problem


@dataclass(frozen=True)
class ConstraintBased(ABC):
    """`max_given` limits the size of the sets that tests are conditioned on."""

    name: ClassVar[str]
    takes_test: ClassVar[bool] = True
    takes_start: ClassVar[bool] = False
    takes_listed: ClassVar[bool] = False
    finds_class: ClassVar[bool] = True
    _weighs_all_pairs: ClassVar[bool] = False

    max_given: int | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        if self.max_given is not None:
            check_count("max_given", self.max_given)

    @abstractmethod
    def thin(self, skeleton: Skeleton) -> None:
        """Part the pairs that are dependent on their own, but not given some other nodes."""

    def find_skeleton(self, problem: Problem, run: Run, best: Incumbent) -> Skeleton:
        """The skeleton, or what is left of it at a stop."""
        assert problem.test is not None
        skeleton = Skeleton(problem.test, problem.rules, self.max_given, run, best)
        with suppress(StoppedError):
            skeleton.test_pairs(self._weighs_all_pairs)
            self.thin(skeleton)
        return skeleton

    def search(self, problem: Problem, run: Run, best: Incumbent) -> None:
        best.parents = orient(self.find_skeleton(problem, run, best), problem, best)
