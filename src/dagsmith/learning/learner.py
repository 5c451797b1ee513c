"""A whole way to learn, which the bootstrap and cross-validation apply to table after table."""

from dataclasses import dataclass, replace

from dagsmith.candidates.table import ScoreTable
from dagsmith.criteria.independence.settings import Oracle
from dagsmith.data.table import Table
from dagsmith.graph.graph import Graph
from dagsmith.knowledge.knowledge import Knowledge
from dagsmith.learning.driver import Callback, find_network
from dagsmith.learning.objective import ScoreOptions, objective_of
from dagsmith.learning.result import Result
from dagsmith.runtime.errors import InputError, check_count
from dagsmith.runtime.run import Run
from dagsmith.search.problem import Algorithm, traits_of


@dataclass(frozen=True)
class Learner:
    algorithm: Algorithm
    criteria: ScoreOptions
    knowledge: Knowledge
    seed: int = 0

    def __post_init__(self) -> None:
        check_count("the seed", self.seed)
        has_test = self.criteria.test is not None or self.criteria.alpha is not None
        if has_test and not traits_of(self.algorithm).takes_test:
            raise InputError(
                f"{self.algorithm.name} uses no test; choose an algorithm such as pc or mmhc"
            )

    def learn(
        self,
        source: Table | ScoreTable | Oracle,
        run: Run,
        start: Graph | None = None,
        callback: Callback | None = None,
    ) -> Result:
        criteria, table = self.criteria, source if isinstance(source, Table) else None
        if table and criteria.score is None and criteria.iss is None:
            criteria = replace(criteria, score=traits_of(self.algorithm).default_score)
        result = find_network(
            objective_of(source, criteria), self.algorithm, self.knowledge, run,
            start=start, seed=self.seed, callback=callback,
        )  # fmt: skip
        return replace(result, data=table)
