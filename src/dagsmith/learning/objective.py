"""What is maximised: a score on data, or the scores that a table lists."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from dagsmith.candidates.restrict import restrict
from dagsmith.candidates.table import NO_PARENT, Families, ScoreTable
from dagsmith.criteria.criterion import Criterion
from dagsmith.criteria.custom import CustomCriterion
from dagsmith.criteria.independence.bound import BoundTest
from dagsmith.criteria.independence.settings import (
    BAYES_FACTOR,
    Oracle,
    bind_available,
    resolve_test,
)
from dagsmith.criteria.scorer import local_score
from dagsmith.criteria.scores import CustomScore, resolve_score
from dagsmith.data.bins import Bins
from dagsmith.data.matrix import to_matrix
from dagsmith.data.table import Table, left_out
from dagsmith.data.wording import counted
from dagsmith.graph.graph import Graph
from dagsmith.graph.numbering import number_parents
from dagsmith.knowledge.knowledge import Knowledge
from dagsmith.knowledge.rules import ParentRules
from dagsmith.learning.options import ScoreOptions
from dagsmith.learning.renumber import renumber
from dagsmith.runtime.errors import InputError, check_amount, unknown_name
from dagsmith.search.problem import Parents


class Objective(ABC):
    """Scores of families. Nodes are numbered by sorted name, whatever the source's order."""

    nodes: tuple[str, ...]  # In the source's order.
    names: tuple[str, ...]  # By number.
    score_name: str
    description: str
    equivalent = False
    max_parents: int | None = None
    ignored: frozenset[str] = frozenset()  # Columns that are no variables.
    constants: frozenset[str] = frozenset()
    bins: Mapping[str, Bins] = frozendict()

    @abstractmethod
    def source(self, rules: ParentRules) -> Criterion | ScoreTable:
        """What an algorithm searches."""

    @abstractmethod
    def local(self, child: int, parents: Sequence[int]) -> float:
        """The score of one family; minus infinity for one that is not allowed."""

    @abstractmethod
    def notes(self, knowledge: Knowledge) -> tuple[str, ...]:
        """What a user should know of the scores."""

    def test(self) -> tuple[BoundTest, str]:
        """What a constraint-based algorithm asks, and its description."""
        raise NotImplementedError

    def total(self, parents: Parents) -> float:
        return math.fsum(self.local(child, members) for child, members in enumerate(parents))

    def rules(self, knowledge: Knowledge) -> ParentRules:
        self._check_names(knowledge.names)
        rules = knowledge.rules(self.names)
        if rules.is_hereditary or not self.constants:
            return rules
        # A path through a constant would meet a statement at no cost, and mean nothing.
        needed = {name for pair in (*knowledge.adjacent, *knowledge.ancestor) for name in pair}
        for name in sorted(needed.intersection(self.constants)):
            raise InputError(f"column {name!r} is constant, and so has no neighbours or ancestors")
        return self.without_constants(rules)

    def without_constants(self, rules: ParentRules) -> ParentRules:
        varies = np.array([name not in self.constants for name in self.names])
        return rules.narrowed(np.outer(varies, varies)) if self.constants else rules

    def parents_in(self, graph: Graph) -> Parents:
        """The numbered form of a DAG. A variable that it lacks has no parents."""
        joined = {name for arc in graph.arcs for name in arc}
        self._check_names(
            node for node in graph.nodes if node in joined or node not in self.ignored
        )
        return number_parents(graph.arcs, self.names)

    def _check_names(self, names: Iterable[str]) -> None:
        known = set(self.names)
        for name in names:
            if name in self.ignored:
                raise left_out(name)
            if name not in known:
                raise unknown_name("variable", name, self.nodes)


class DataObjective(Objective):
    def __init__(self, table: Table, options: ScoreOptions, searched: bool = True) -> None:
        table = options.prepare(table)
        self._table_notes, self._options, self.bins = table.notes, options, table.bins
        self._matrix = to_matrix(table, searched)
        if table.missing and not isinstance(self, AvailableObjective):
            raise InputError(
                f"the table has {counted(table.missing, 'missing cell')}, and this job gives "
                "exact scores, which they do not have: fill them in with impute first"
            )
        is_for_test_alone = options.test == BAYES_FACTOR and options.score not in (None, "bdeu")
        iss = None if is_for_test_alone else options.iss
        self._score = resolve_score(
            options.score, self._matrix, iss=iss, edge_penalty=options.edge_penalty
        )
        self.nodes = tuple(column.name for column in table.variables)
        self.names = tuple(self._matrix.names)
        self.ignored = frozenset(column.name for column in table.columns) - set(self.nodes)
        self.constants = frozenset(each.name for each in table.variables if len(each.states) == 1)
        self.score_name = self._score.name
        self.description = self._score.description
        self.equivalent = self._score.equivalent

    def __getstate__(self) -> dict[str, object]:
        """A worker binds the score for itself, which is quicker than sending what that derives."""
        state = vars(self) | {"_matrix": replace(self._matrix)}
        return {name: value for name, value in state.items() if name != "criterion"}

    @cached_property
    def criterion(self) -> Criterion:
        """Bound on first use, because binding is part of the work that is timed."""
        return self._score.bind(self._matrix)

    def source(self, rules: ParentRules) -> Criterion:
        return self.criterion

    def rules(self, knowledge: Knowledge) -> ParentRules:
        rules, options = super().rules(knowledge), self._options
        is_custom = isinstance(self._score, CustomScore) or callable(options.test)
        if self._matrix.kind != "mixed" or is_custom:
            return rules
        is_discrete = self._matrix.arities > 0
        allowed = ~np.outer(is_discrete, ~is_discrete)
        for child, parents in enumerate(rules.required):
            for parent in (each for each in parents if not allowed[child, each]):
                raise InputError(
                    f"the continuous {self.names[parent]!r} cannot be a parent of the discrete "
                    f"{self.names[child]!r} in a conditional Gaussian network; discretise it"
                )
        return rules.narrowed(allowed)

    def local(self, child: int, parents: Sequence[int]) -> float:
        return float(local_score(self.criterion, child, parents))

    def notes(self, knowledge: Knowledge) -> tuple[str, ...]:
        return self._table_notes + self.criterion.notes

    def test(self) -> tuple[BoundTest, str]:
        options = self._options
        settings = resolve_test(options.test, self._matrix, alpha=options.alpha, iss=options.iss)
        if self._matrix.has_holes:
            return bind_available(
                settings, self._matrix
            ), f"{settings.description}, available cases"
        return settings.bind(self._matrix), settings.description


class AvailableObjective(DataObjective):
    """A table with holes, for tests alone: nothing has a score."""

    def __init__(self, table: Table, options: ScoreOptions) -> None:
        super().__init__(table, options)
        self.score_name = self.description = "none"
        self._table_notes += (
            f"with {counted(table.missing, 'missing cell')}, each test used the rows in which its "
            "own columns are known",
        )

    @cached_property
    def criterion(self) -> Criterion:
        return CustomCriterion(self.names, lambda *_: 0.0, 0.0)

    def local(self, child: int, parents: Sequence[int]) -> float:
        return -math.inf


class OracleObjective(Objective):
    """A graph to ask, and no data: nothing has a score."""

    score_name = description = "none"

    def __init__(self, oracle: Oracle, options: ScoreOptions) -> None:
        if options != ScoreOptions():
            raise InputError("an oracle in place of data takes no score and no test")
        self._oracle, self.nodes = oracle, oracle.graph.nodes
        self.names = tuple(sorted(self.nodes))

    def source(self, rules: ParentRules) -> Criterion:
        return CustomCriterion(self.names, lambda *_: 0.0, 0.0)

    def local(self, child: int, parents: Sequence[int]) -> float:
        return -math.inf

    def notes(self, knowledge: Knowledge) -> tuple[str, ...]:
        return ()

    def test(self) -> tuple[BoundTest, str]:
        return self._oracle.bind_names(self.names), self._oracle.description


class ListedObjective(Objective):
    def __init__(self, table: ScoreTable, options: ScoreOptions) -> None:
        if options.score is not None or options.iss is not None or options.discretiser.is_asked_for:
            raise InputError(
                "local scores are already computed: score, iss and discretise apply to data only"
            )
        self.nodes = table.names
        self.names = tuple(sorted(table.names))
        self.max_parents = table.max_parents
        self.score_name = table.score_name or "listed"
        self.description = "local scores as listed"
        if table.score_name:
            self.description += f" ({table.score_name})"
        self._table = renumber(table, self.names)
        if options.edge_penalty is not None:
            check_amount("the edge penalty", options.edge_penalty, allow_zero=True)
            self._table = _penalise(self._table, options.edge_penalty)
            self.description += f", less {options.edge_penalty:g} per arc"

    def source(self, rules: ParentRules) -> ScoreTable:
        return restrict(self._table, rules)

    def local(self, child: int, parents: Sequence[int]) -> float:
        return self._table.families[child].score_of(parents)

    def notes(self, knowledge: Knowledge) -> tuple[str, ...]:
        if self.is_unpruned or (
            not knowledge.require and knowledge.rules(self.names).is_hereditary
        ):
            return ()
        return (
            "only the listed parent sets are allowed, and pruning may have dropped the best sets "
            "that obey the knowledge, so no proof reaches beyond the file; learning from the data "
            "avoids that",
        )

    @property
    def is_unpruned(self) -> bool:
        """Whether every node has all the sets up to the largest size listed."""
        widest = max(families.parents.shape[1] for families in self._table.families)
        full = sum(math.comb(len(self.names) - 1, size) for size in range(widest + 1))
        return self.max_parents in (None, widest) and self._table.count == full * len(self.names)


def objective_of(
    source: Table | ScoreTable | Oracle, options: ScoreOptions, searched: bool = True
) -> Objective:
    if isinstance(source, Oracle):
        return OracleObjective(source, options)
    if isinstance(source, ScoreTable):
        return ListedObjective(source, options)
    return DataObjective(source, options, searched)


def _penalise(table: ScoreTable, penalty: float) -> ScoreTable:
    families = (
        Families(scores - penalty * (parents != NO_PARENT).sum(axis=1), parents)
        for scores, parents in table.families
    )
    return replace(table, families=tuple(families))
