"""Running every algorithm on every instance."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack

from dagsmith.data.read import Reading
from dagsmith.knowledge.knowledge import Knowledge
from dagsmith.learning.driver import find_network
from dagsmith.learning.objective import ListedObjective
from dagsmith.learning.options import ScoreOptions
from dagsmith.runtime.errors import InputError, check_amount, check_count
from dagsmith.runtime.files import FilePath
from dagsmith.runtime.run import Run
from dagsmith.search.problem import Algorithm
from dagsmith.studies.anytime.instances import instances_in
from dagsmith.studies.anytime.report import Contest, draw_curves, read_best_known, spell_tables
from dagsmith.studies.findings import Findings, publish
from dagsmith.studies.ledger import Ledger
from dagsmith.studies.schedule import Crew, Progress, Settings, by_label, by_name

ALGORITHMS = ("ilp", "cpbayes", "asobs", "minobs", "auto")
_SETTINGS = ("instance", "digest", "algorithm", "seed", "time_limit")
_MEASURES = ("variables", "parent_sets", "score", "bound", "status", "seconds", "trace")
# As in the paper, the exact solvers run once.
_RUN_ONCE = ("ilp", "cpbayes", "astar", "dp")


def anytime(
    files: FilePath | Iterable[FilePath],
    output: FilePath,
    *,
    algorithms: Iterable[str | Algorithm] = ALGORITHMS,
    seeds: int = 10,
    cutoffs: Sequence[float] = (),
    scores: Sequence[str] = ("bic", "bdeu"),
    max_parents: int | None = 6,
    budget: int | None = None,
    best_known: FilePath | None = None,
    threads: int | None = None,
    cluster: Any = None,
    progress: Progress = lambda *_: None,
    **reading: Unpack[Reading],
) -> Findings:
    """The median percentage from the optimum, or the best known score, at each cut-off.

    Args:
        files: Local scores, or tables.
        output: A folder. Runs that it already has are not repeated.
        cutoffs: In seconds. By default they go by the size of each instance.
        scores, max_parents, budget, reading: For computing a table's local scores.
        best_known: A table with the columns `instance` and `best_known`, and perhaps `proof`.
        threads, cluster: How many runs to do at once, or where.
    """
    check_count("the number of seeds", seeds, least=1)
    for cutoff in cutoffs:
        check_amount("a cut-off", cutoff)
    folder, entrants, paths = Path(output), by_label(algorithms), by_name(files)
    records = {} if best_known is None else read_best_known(best_known)
    ledger, crew = Ledger(folder, _SETTINGS, _MEASURES), Crew(threads, cluster, progress)
    options = {"max_parents": max_parents, "budget": budget, **reading}
    contests = []
    # One instance at a time, since a wide one takes much memory.
    for name, path in paths.items():
        for instance in instances_in(name, path, scores, folder, options):
            times = tuple(sorted(map(float, cutoffs))) or instance.size_class.cutoffs
            plan = [
                dict(
                    zip(
                        _SETTINGS,
                        (instance.name, instance.digest, label, seed, times[-1]),
                        strict=True,
                    )
                )
                for label, algorithm in entrants.items()
                for seed in range(1 if algorithm.name in _RUN_ONCE else seeds)
            ]
            objective = ListedObjective(instance.table, ScoreOptions())
            rows = crew.carry_out(_race, (objective, entrants, instance.table.count), plan, ledger)
            contests.append(Contest.of(instance, times, rows, records.get(instance.name)))
    summary = [record for contest in contests for record in contest.records()]
    return publish(folder, spell_tables(contests), summary, draw_curves(contests))


def _race(
    shared: tuple[ListedObjective, Mapping[str, Algorithm], int], settings: Settings, run: Run
) -> dict[str, object]:
    objective, entrants, sets = shared
    run.time_limit, algorithm = settings["time_limit"], entrants[settings["algorithm"]]
    size = {"variables": len(objective.names), "parent_sets": sets}
    try:
        result = find_network(objective, algorithm, Knowledge(), run, seed=settings["seed"])
    except InputError:
        if run.status == "finished":
            raise
        return dict.fromkeys(_MEASURES) | size | {"status": run.status, "trace": "[]"}
    trace = [[round(seconds, 5), score] for seconds, score, _ in result.trace]
    measures = {name: getattr(result, name) for name in ("score", "bound", "status", "seconds")}
    return size | measures | {"trace": json.dumps(trace)}
