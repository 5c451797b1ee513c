"""Building a table of candidate parent sets under supervision."""

from dataclasses import dataclass

import numpy as np

from dagsmith.candidates.build import build_table
from dagsmith.candidates.table import Families, ScoreTable
from dagsmith.knowledge.knowledge import Knowledge
from dagsmith.knowledge.rules import ParentRules
from dagsmith.learning.driver import no_answer
from dagsmith.learning.objective import DataObjective
from dagsmith.learning.renumber import renumber
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.run import Run
from dagsmith.runtime.workers import Status

Built = tuple[tuple[Families, ...], bool]

_PARTS_A_THREAD = 4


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
    if run.cluster is None:
        families, complete = _build(objective, rules, run, budget, seed)
    else:
        families, complete = _build_in_parts(objective, rules, run, budget, seed)
    return CandidateSets(
        objective.nodes,
        renumber(ScoreTable(objective.names, families), objective.nodes).families,
        bool(complete),
        rules.max_parents,
        objective.description,
        status=run.status,
        notes=objective.notes(knowledge),
    )


def _build(
    objective: DataObjective, rules: ParentRules, run: Run, budget: int | None, seed: int
) -> Built:
    built = []
    run.supervise(
        lambda: built.append(build_table(objective.criterion, rules, run, budget=budget, seed=seed))
    )
    return built[0]


def _build_in_parts(
    objective: DataObjective, rules: ParentRules, run: Run, budget: int | None, seed: int
) -> Built:
    """A node's sets do not depend on those of the others, so each job takes some nodes."""
    # Under a time limit all parts must start at once, or the last would get no time.
    count = min(run.slots * (1 if run.time_limit else _PARTS_A_THREAD), rules.size)
    parts: dict[int, Built] = {}
    shared = objective, rules, budget, seed, count
    run.supervise(lambda: parts.update(run.spread(_build_part, shared, range(count))))
    if len(parts) < count:
        raise no_answer(run)
    families = tuple(parts[node % count][0][node // count] for node in range(rules.size))
    return families, all(complete for _, complete in parts.values())


def _build_part(
    shared: tuple[DataObjective, ParentRules, int | None, int, int], part: int, run: Run
) -> Built:
    objective, rules, budget, seed, count = shared
    is_ours = np.zeros((rules.size, rules.size), np.bool_)
    is_ours[part::count] = True
    families, complete = _build(objective, rules.narrowed(is_ours), run, budget, seed)
    return families[part::count], complete
