"""What a user asks of the criterion, and the table that it then needs."""

from dataclasses import dataclass, replace

from dagsmith.criteria.correlation import relations_among_numbers
from dagsmith.criteria.independence.settings import TestLike, needs_discrete
from dagsmith.criteria.scores import Score, ScoreFunction, as_score
from dagsmith.data.discretise import Discretiser
from dagsmith.data.matrix import to_matrix
from dagsmith.data.table import Table

ScoreLike = str | Score | ScoreFunction | None


@dataclass(frozen=True)
class ScoreOptions:
    score: ScoreLike = None
    iss: float | None = None
    edge_penalty: float | None = None
    test: TestLike = None
    alpha: float | None = None
    discretiser: Discretiser = Discretiser()  # noqa: RUF009

    def cuts(self, table: Table) -> bool:
        """A mixed table is cut, so that a number can be the parent of a category, unless a
        criterion was chosen that takes it as it is."""
        if self.score is not None:
            wants_cuts = as_score(self.score).needs_discrete or needs_discrete(self.test)
        else:
            wants_cuts = self.test is None or self.iss is not None or needs_discrete(self.test)
        return self.discretiser.is_asked_for or (wants_cuts and table.is_mixed)

    def prepare(self, table: Table) -> Table:
        if self.cuts(table):
            numbers = tuple(column for column in table.variables if not column.states)
            notes = numbers and relations_among_numbers(
                to_matrix(Table(numbers, table.rows)), "all stay in, with arbitrary directions"
            )
            return self.discretiser.apply(replace(table, notes=(*table.notes, *notes)))
        return table
