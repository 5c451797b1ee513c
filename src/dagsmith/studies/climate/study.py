"""A network from each algorithm, and how far it carries a warm anomaly."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Unpack

import dagsmith
from dagsmith.criteria.independence.settings import MatchingTest
from dagsmith.criteria.scores import resolve_score
from dagsmith.data.matrix import to_matrix
from dagsmith.data.read import Reading
from dagsmith.data.table import Table
from dagsmith.graph.extension import consistent_extension
from dagsmith.graph.graph import Graph
from dagsmith.knowledge.knowledge import Knowledge
from dagsmith.learning.learner import Learner
from dagsmith.learning.options import ScoreOptions
from dagsmith.network.network import Network
from dagsmith.runtime.errors import InputError, check_amount
from dagsmith.runtime.files import FilePath
from dagsmith.runtime.run import Run
from dagsmith.search.problem import Algorithm, traits_of
from dagsmith.studies.climate.grid import Place, kilometres, places_of
from dagsmith.studies.findings import Findings, publish
from dagsmith.studies.ledger import Ledger
from dagsmith.studies.schedule import Crew, Progress, Settings, by_label, digest, file_name
from dagsmith.views.layout import aligned
from dagsmith.views.pictures.node_numbers import NodeNumbers

ALGORITHMS = ("pc", "gs", "mmhc", "rsmax2", "hc", "tabu", "auto")
EL_NINO = (-145.0, 0.0)  # The middle of the Niño 3.4 region.
_SETTINGS = ("digest", "algorithm", "edge_penalty", "cap")
_MEASURES = ("class", "calls", "seconds", "status", "arc_list")
_ANOMALY, _NOTABLE_SHIFT = 2.0, 0.5  # In standard deviations.


def climate(
    data: Any,
    output: FilePath,
    *,
    algorithms: Iterable[str | Algorithm] = ALGORITHMS,
    coordinates: NodeNumbers | None = None,
    source: Place = EL_NINO,
    long_range: float = 3000.0,
    edge_penalty: float | None = None,
    cap: float = 600.0,
    threads: int | None = None,
    cluster: Any = None,
    progress: Progress = lambda *_: None,
    **reading: Unpack[Reading],
) -> Findings:
    """Compare Gaussian networks of a gridded table, all learnt by BIC or the test that matches it.

    Args:
        output: A folder. Runs that it already has are not repeated.
        coordinates: (longitude, latitude) by column, or their file, unless the names hold them.
        source: The cell nearest this longitude and latitude is set two deviations above its mean.
        long_range: In kilometres, beyond which an arc or a response counts as a teleconnection.
        edge_penalty: By default, as for `learn`.
        cap: Seconds after which a run is stopped, and judged by the graph that it has.
        threads, cluster: How many runs to do at once, or where.
    """
    check_amount("the cap", cap)
    check_amount("the long range", long_range)
    folder, entrants, table = (
        Path(output),
        by_label(algorithms),
        dagsmith.read_table(data, **reading),
    )
    matrix = to_matrix(table)
    for column in (each for each in table.variables if each.states):
        raise InputError(f"column {column.name!r} is discrete: ignore it, or read it as continuous")
    places = places_of([column.name for column in table.variables], coordinates)
    origin = min(matrix.names, key=lambda name: kilometres(places[name], source))
    score = resolve_score(None, matrix, edge_penalty=edge_penalty)
    key = digest(repr(matrix.names).encode() + matrix.values.tobytes())
    plan = [
        dict(zip(_SETTINGS, (key, label, score.edge_penalty, float(cap)), strict=True))
        for label in entrants
    ]
    ledger = Ledger(folder, _SETTINGS, _MEASURES)
    rows = Crew(threads, cluster, progress).carry_out(
        _learn, (table, entrants, score), plan, ledger
    )
    summary, pictures = [], {}
    for label, row in zip(entrants, rows, strict=True):
        network = dagsmith.fit(Graph(places, json.loads(row["arc_list"])), table)
        shifts, arcs = _shifts(network, origin), network.graph.arcs
        far = [name for name in places if kilometres(places[name], places[origin]) > long_range]
        lengths = [kilometres(places[tail], places[head]) for tail, head in arcs]
        summary.append(
            {
                "algorithm": label,
                "class": row["class"],
                "arcs": len(arcs),
                "long arcs": sum(length > long_range for length in lengths),
                "log-likelihood a row": round(float(network.log_likelihood(table).mean()), 1),
                "far cells moved": sum(abs(shifts[name]) > _NOTABLE_SHIFT for name in far),
                "calls": int(row["calls"]),
                "seconds": float(row["seconds"]),
                "status": row["status"],
            }
        )
        title = (
            f"{label}: the shift of each mean, in deviations, when {origin} is {_ANOMALY:g} high"
        )
        picture = dagsmith.plot(network.graph, coordinates=places, values=shifts, title=title)
        pictures[f"{file_name(label)}.png"] = picture.render("png")
    heading = aligned(
        [
            ("Data", f"{table.rows:,} rows by {len(places):,} cells"),
            ("Criterion", f"{score.description}, and the test that matches it"),
            ("Far or long", f"over {long_range:,g} km"),
            ("Moved", f"by over {_NOTABLE_SHIFT:g} deviations, when {origin} is {_ANOMALY:g} high"),
        ]
    )
    figures = aligned([list(summary[0]), *(list(map(str, each.values())) for each in summary)])
    return publish(folder, f"{heading}\n\n{figures}", summary, pictures)


def _learn(
    shared: tuple[Table, Mapping[str, Algorithm], Any], settings: Settings, run: Run
) -> dict[str, object]:
    table, entrants, score = shared
    algorithm, run.cap = entrants[settings["algorithm"]], settings["cap"]
    traits = traits_of(algorithm)
    criteria = ScoreOptions(score, test=MatchingTest(score) if traits.takes_test else None)
    result = Learner(algorithm, criteria, Knowledge(), incomplete="em").learn(table, run)
    return {
        "class": traits.family,
        "calls": result.calls,
        "seconds": round(result.seconds, 2),
        "status": result.status,
        "arc_list": json.dumps(consistent_extension(result.graph, force=True).arcs),
    }


def _shifts(network: Network, origin: str) -> dict[str, float]:
    before = network.query().marginals
    after = network.query(given={origin: before[origin]["mean"] + _ANOMALY * before[origin]["sd"]})
    return {
        name: (after[name]["mean"] - each["mean"]) / each["sd"] for name, each in before.items()
    }
