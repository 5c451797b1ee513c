"""A whole way to learn, which the bootstrap and cross-validation apply to table after table."""

from dataclasses import dataclass, replace
from typing import Any

from dagsmith.candidates.table import ScoreTable
from dagsmith.criteria.independence.settings import Oracle
from dagsmith.data.table import Table
from dagsmith.graph.graph import Graph
from dagsmith.knowledge.knowledge import Knowledge
from dagsmith.learning.driver import find_network
from dagsmith.learning.objective import AvailableObjective, DataObjective, Objective, objective_of
from dagsmith.learning.options import ScoreOptions
from dagsmith.learning.result import Result
from dagsmith.learning.watching import UNWATCHED, Watch
from dagsmith.network.fitting import group_notes
from dagsmith.runtime.errors import InputError, check_count, unknown_name
from dagsmith.runtime.run import Run, StoppedError
from dagsmith.search.problem import EVERY_KIND, Algorithm, traits_of
from dagsmith.search.registry import resolve_algorithm
lazy from dagsmith.learning.islands import Islands, Voyage
lazy from dagsmith.learning.structural_em import structural_em, without_proof

WAYS_WITH_HOLES = ("em", "available", "drop")
_QUICK = ("hc", "tabu", "chow-liu")


@dataclass(frozen=True)
class Learner:
    algorithm: Algorithm
    criteria: ScoreOptions
    knowledge: Knowledge
    seed: int = 0
    incomplete: str | None = None
    islands: int | None = None

    def __post_init__(self) -> None:
        check_count("the seed", self.seed)
        name, traits = self.algorithm.name, traits_of(self.algorithm)
        has_test = self.criteria.test is not None or self.criteria.alpha is not None
        if has_test and not traits.takes_test:
            raise InputError(f"{name} uses no test; choose an algorithm such as pc or mmhc")
        if self.islands is not None:
            check_count("the number of islands", self.islands, least=1)
            if traits.takes_test:
                raise InputError(f"{name} makes no random choices, so islands would all be alike")
        if self.incomplete not in (None, *WAYS_WITH_HOLES):
            raise unknown_name("way with missing cells", self.incomplete, WAYS_WITH_HOLES)
        if self.incomplete == "available" and not traits.finds_class:
            raise InputError(f"{name} needs scores, and available cases suit only tests, as in pc")

    def learn(
        self,
        source: Table | ScoreTable | Oracle,
        run: Run,
        start: Graph | None = None,
        watch: Watch = UNWATCHED,
    ) -> Result:
        if not isinstance(source, Table):
            return self._search(objective_of(source, self.criteria), run, start, watch)
        table = self.prepare(source)
        criteria, traits = self._criteria_in_force, traits_of(self.algorithm)
        if not table.missing:
            result = self._search(DataObjective(table, criteria), run, start, watch)
        elif traits.finds_class and self.incomplete != "em":
            result = self._search(AvailableObjective(table, criteria), run, start, watch)
        else:
            result = replace(self, criteria=criteria)._fill_and_search(table, run, start, watch)
        notes = group_notes(table, result.graph) if table.is_mixed and not traits.takes_test else ()
        return replace(result, data=table, notes=(*result.notes, *notes))

    def learn_to_the_end(self, table: Table, run: Run) -> Result:
        """For a job that is one of many, and would bias them if it were cut short."""
        result = self.learn(table, run)
        if result.status in ("time_limit", "interrupted"):
            raise StoppedError
        return result

    def prepare(self, table: Table) -> Table:
        """The table as it is learnt from, but for the filling of any holes."""
        return self.criteria.prepare(table.complete_rows() if self.incomplete == "drop" else table)

    def defaults_to_bdeu(self, table: Table) -> bool:
        """Whether the table would be searched under BDeu, with no score named."""
        criteria = self._criteria_in_force
        if criteria.score is not None or traits_of(self.algorithm).finds_class:
            return False
        return criteria.cuts(table) or all(column.states for column in table.variables)

    @property
    def _criteria_in_force(self) -> ScoreOptions:
        if self.criteria.score is None and self.criteria.iss is None:
            return replace(self.criteria, score=traits_of(self.algorithm).default_score)
        return self.criteria

    def _search(self, objective: Objective, run: Run, start: Graph | None, watch: Watch) -> Result:
        algorithm: Any = self.algorithm
        if self.islands:
            voyage = Voyage(objective, algorithm, self.knowledge, start, self.seed)
            algorithm = Islands(voyage, self.islands)
        return find_network(
            objective, algorithm, self.knowledge, run, start=start, seed=self.seed, watch=watch
        )

    def _fill_and_search(self, table: Table, run: Run, start: Graph | None, watch: Watch) -> Result:
        table.check_names(self.knowledge.names)
        rules = self.knowledge.rules(sorted(column.name for column in table.variables))
        chosen = quick = self.algorithm
        if chosen.name == "auto" and rules.is_ordering:
            chosen = resolve_algorithm("anneal")  # A proof about filled cells would be none.
        if chosen.name not in _QUICK:
            quick = resolve_algorithm("tabu" if rules.is_ordering else "anneal")
        watch = without_proof(watch, table)

        def search(algorithm: Algorithm, filled: Table, part: Run, last: Graph | None) -> Result:
            # To a search over orders a graph is only an incumbent, and so never misleads it.
            first = last if last and traits_of(algorithm).enforces == EVERY_KIND else start
            seen = watch if last else watch._replace(callback=None)
            objective = DataObjective(filled, self.criteria)
            learner = replace(self, algorithm=algorithm, islands=self.islands if last else None)
            return learner._search(objective, part, first, seen)

        result = structural_em(table, quick, chosen, search, run, self.seed)
        return replace(result, algorithm=self.algorithm.name)
