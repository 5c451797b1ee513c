"""Building a table of candidate parent sets under supervision."""

from dataclasses import dataclass

from dagsmith.candidates.build import build_table
from dagsmith.candidates.table import ScoreTable
from dagsmith.knowledge.knowledge import Knowledge
from dagsmith.learning.objective import DataObjective
from dagsmith.learning.renumber import renumber
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.run import Run, Status


@dataclass(frozen=True, eq=False, kw_only=True)
class CandidateSets(ScoreTable):
    """A score table in the order of the data's columns, and how its building ended."""

    status: Status
    notes: tuple[str, ...]


def tabulate(
    objective: DataObjective, knowledge: Knowledge, run: Run, budget: int | None, seed: int
) -> CandidateSets:
    rules = objective.rules(knowledge)
    if rules.couplings:
        kinds = ", ".join(sorted(rules.coupling_kinds()))
        raise InputError(f"a table of parent sets cannot enforce {kinds}; give that to learn")
    built = []
    run.supervise(
        lambda: built.append(build_table(objective.criterion, rules, run, budget=budget, seed=seed))
    )
    [(families, complete)] = built
    return CandidateSets(
        objective.nodes,
        renumber(ScoreTable(objective.names, families), objective.nodes).families,
        bool(complete),
        rules.max_parents,
        objective.description,
        status=run.status,
        notes=objective.notes(knowledge),
    )
