"""Compiling ahead, by doing a small job of each kind."""

import multiprocessing
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from dagsmith.api.candidates import candidate_sets
from dagsmith.api.convert import convert
from dagsmith.api.fit import fit
from dagsmith.api.graphs import compare
from dagsmith.api.impute import impute
from dagsmith.api.independence import independence_test
from dagsmith.api.learn import learn
from dagsmith.api.many import arc_posteriors, enumerate_networks
from dagsmith.api.output import write
from dagsmith.candidates.table import Families, ScoreTable
from dagsmith.runtime.cache import cache_folder
from dagsmith.runtime.errors import InputError, check_count
from dagsmith.search.greedy.hill_climbing import HillClimbing
from dagsmith.search.order.anneal import Anneal
from dagsmith.search.registry import ALGORITHMS

_ROWS, _NARROW, _WIDE = 200, 5, 40
_TESTING = ("pc", "gs", "mmpc")


def precompile(processes: int = 1) -> Path:
    """Compile now what each kind of job would compile on its first run. Returns the cache's folder.

    Args:
        processes: With more than one, call this under `if __name__ == "__main__"`.
    """
    check_count("the number of processes", processes, least=1)
    folder = cache_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"cannot write in {folder}: set DAGSMITH_CACHE_DIR") from error
    jobs: list[Callable[[], None]] = [
        partial(_searches, 1.0),
        partial(_searches, 0.0),
        _solvers,
        partial(_searches, 0.5, "bic"),
        _answers,
        _rarer_criteria,
    ]
    with ProcessPoolExecutor(processes, multiprocessing.get_context("spawn")) as pool:
        for result in [pool.submit(job).result for job in jobs] if processes > 1 else jobs:
            result()
    return folder


def _table(size: int, discrete_share: float) -> dict[str, Any]:
    generator = np.random.default_rng(0)
    values = generator.normal(size=(_ROWS, 4)) @ generator.normal(size=(4, size))
    values += generator.normal(size=values.shape)
    return {
        f"x{place}": column > 0 if place < discrete_share * size else column
        for place, column in enumerate(values.T)
    }


def _searches(discrete_share: float, score: str | None = None) -> None:
    narrow, wide = (_table(size, discrete_share) for size in (_NARROW, _WIDE))
    for name in ALGORITHMS:
        learn(narrow, algorithm=name, score=score, test="g2" if name in _TESTING else None)
    learn(narrow, algorithm=HillClimbing(restarts=1), score=score)
    candidate_sets(wide, score=score, budget=10)
    candidate_sets(wide, score=score, max_parents=2)
    independence_test(narrow, "x0", "x4", "x1")


def compile_auto() -> None:
    """The annealer and the relaxation, but not the scoring that comes before them. Listing comes
    late too where there are missing cells, and is otherwise in the cache by then."""
    learn(scores := _random_scores(), algorithm="anneal", threads=1)
    candidate_sets(_table(_NARROW, 1.0), threads=1)
    learn(scores, time_limit=1, threads=1)


def _random_scores() -> ScoreTable:
    generator = np.random.default_rng(0)

    def families(child: int) -> Families:
        others = np.delete(np.arange(_WIDE), child)
        sets = {tuple(sorted(generator.choice(others, 2, replace=False))) for _ in range(20)}
        return Families.of([(0.0, ()), *((generator.uniform(1, 9), each) for each in sorted(sets))])

    return ScoreTable(tuple(map(str, range(_WIDE))), tuple(map(families, range(_WIDE))))


def _solvers() -> None:
    narrow, scores = _table(_NARROW, 1.0), _random_scores()
    for name in ("auto", "astar", "cpbayes", "ilp"):
        learn(scores, algorithm=name, time_limit=1)
    learn(narrow, algorithm=Anneal("swap"))
    enumerate_networks(narrow, best=5, mec=True)
    arc_posteriors(narrow)
    with tempfile.TemporaryDirectory() as folder:
        write(scores, Path(folder, "scores.jkl"))
        convert(Path(folder, "scores.jkl"), Path(folder, "scores.pss"))
        for name in ("hc", "sa"):
            learn(Path(folder, "scores.pss"), algorithm=name)


def _answers() -> None:
    for share in (1.0, 0.5):
        table = _table(_NARROW, share)
        network = fit([("x0", "x1"), ("x1", "x4")], table)
        network.query(given={"x1": "True"})
        network.query(method="sampling", samples=10)
        network.predict(network.sample(10), "x0")
        compare(network, network)


def _rarer_criteria() -> None:
    for share in (1.0, 0.0):
        table = _table(_NARROW, share)
        for name in _TESTING:
            learn(table, algorithm=name, test="bic")
        holed = table | {"x0": [None, *table["x0"][1:].tolist()]}
        for name in _TESTING:
            learn(holed, algorithm=name)
        impute(holed)
    for name in ("auto", "tabu"):
        learn(_table(_NARROW, 1.0), algorithm=name, score="bds")
