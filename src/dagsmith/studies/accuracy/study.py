"""Learning from samples of known networks, with each test matched to a score."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from dagsmith.data.table import Table
from dagsmith.formats.networks.files import read_network
from dagsmith.graph.distances import compare_graphs
from dagsmith.knowledge.knowledge import Knowledge
from dagsmith.learning.learner import Learner
from dagsmith.learning.options import ScoreOptions
from dagsmith.network.network import Network
from dagsmith.runtime.errors import InputError, check_amount, check_count
from dagsmith.runtime.files import FilePath
from dagsmith.runtime.run import Run
from dagsmith.search.problem import Algorithm, traits_of
from dagsmith.studies.accuracy.report import draw_scatter, spell_report, summarise
from dagsmith.studies.findings import Findings, publish
from dagsmith.studies.ledger import Ledger
from dagsmith.studies.schedule import Crew, Progress, Settings, by_label, by_name, digest

ALGORITHMS = ("pc", "gs", "inter-iamb", "tabu", "sa", "ges", "mmhc", "rsmax2", "auto")
RATIOS = (0.1, 0.2, 0.5, 1.0, 2.0, 5.0)
_MATCHING_TESTS = {"bic": "bic", "bdeu": "bayes-factor"}
_ONLY_WITH = {"sa": "bic", "ges": "bdeu"}
_SETTINGS = ("network", "digest", "ratio", "sample", "criterion", "algorithm", "cap")
_MEASURES = ("kind", "class", "rows", "arcs", "shd", "shd_per_arc", "calls", "seconds", "status")
_FEWEST_ROWS = 5


def who_learns_better(
    networks: FilePath | Iterable[FilePath],
    output: FilePath,
    *,
    algorithms: Iterable[str | Algorithm] | None = None,
    samples: int = 20,
    ratios: Sequence[float] = RATIOS,
    cap: float = 600.0,
    threads: int | None = None,
    cluster: Any = None,
    progress: Progress = lambda *_: None,
) -> Findings:
    """SHD per true arc against calls to the criterion, and answers to the talk's three questions.

    Args:
        networks: Files of discrete or Gaussian networks.
        output: A folder. Runs that it already has are not repeated.
        algorithms: Each runs with BIC, and on discrete networks with BDeu too. By default they are
            the talk's, and `auto`, which also runs with its own default score.
        ratios: The rows of a sample, as multiples of the network's parameters.
        cap: Seconds after which a run is stopped, and judged by the graph that it has.
        threads, cluster: How many runs to do at once, or where.
    """
    check_count("the number of samples", samples, least=1)
    for what, amount in (("the cap", cap), *(("a ratio", each) for each in ratios)):
        check_amount(what, amount)
    folder, paths = Path(output), by_name(networks)
    entrants = by_label(ALGORITHMS if algorithms is None else algorithms)
    truths = {name: read_network(path) for name, path in paths.items()}
    for name in (name for name, truth in truths.items() if not truth.graph.arcs):
        raise InputError(f"{paths[name]} has no arcs to recover")
    digests = {name: digest(path) for name, path in paths.items()}
    # Samples change slowest, so that a study which is cut short is still balanced.
    plan = [
        dict(
            zip(
                _SETTINGS,
                (name, digests[name], float(ratio), sample, *arm, float(cap)),
                strict=True,
            )
        )
        for sample, name, ratio in product(range(samples), truths, ratios)
        for arm in _arms(truths[name], entrants, _ONLY_WITH if algorithms is None else {})
    ]
    ledger = Ledger(folder, _SETTINGS, _MEASURES)
    rows = Crew(threads, cluster, progress).carry_out(_trial, (truths, entrants), plan, ledger)
    summary = summarise(rows)
    return publish(folder, spell_report(summary, samples), summary, draw_scatter(summary))


def draw_sample(network: Network, ratio: float, number: int) -> Table:
    rows = max(round(ratio * network.parameters), _FEWEST_ROWS)
    return network.sample(rows, seed=int(np.random.default_rng([number, rows]).integers(2**62)))


def _arms(
    truth: Network, entrants: Mapping[str, Algorithm], only_with: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    for criterion, label in product(_MATCHING_TESTS if truth.is_discrete else ["bic"], entrants):
        if only_with.get(label, criterion) == criterion:
            yield criterion, label
    if "auto" in entrants:
        yield "default", "auto"


def _trial(
    shared: tuple[Mapping[str, Network], Mapping[str, Algorithm]], settings: Settings, run: Run
) -> dict[str, object]:
    truth, algorithm = shared[0][settings["network"]], shared[1][settings["algorithm"]]
    table = draw_sample(truth, settings["ratio"], settings["sample"])
    criterion, traits = settings["criterion"], traits_of(algorithm)
    criteria = ScoreOptions()
    if criterion in _MATCHING_TESTS:
        test = _MATCHING_TESTS[criterion] if traits.takes_test else None
        criteria = ScoreOptions(criterion, test=test)
    run.cap = run.clock.seconds + settings["cap"]
    result = Learner(algorithm, criteria, Knowledge(), settings["sample"]).learn(table, run)
    distance = compare_graphs(result.cpdag, truth.graph)
    return {
        "kind": "discrete" if truth.is_discrete else "Gaussian",
        "class": "auto" if algorithm.name == "auto" else traits.family,
        "rows": table.rows,
        "arcs": len(result.graph.arcs) + len(result.graph.edges),
        "shd": distance.shd,
        "shd_per_arc": distance.shd_per_arc,
        "calls": result.calls,
        "seconds": round(result.seconds, 4),
        "status": result.status,
    }
