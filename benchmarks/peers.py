"""Running the exact peers: GOBNILP in C, and the A* of URLearning."""

import math
import re
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

import dagsmith


class Solved(NamedTuple):
    seconds: float  # Infinite without a proof.
    gap: float = math.nan


def _run(arguments: list[object], limit: float, folder: str) -> tuple[str, float]:
    started = time.perf_counter()
    try:
        done = subprocess.run(
            list(map(str, arguments)), capture_output=True, text=True, timeout=limit, cwd=folder,
            check=True,  # A peer that crashes has not merely failed to find a proof.
        )  # fmt: skip
    except subprocess.TimeoutExpired:
        return "", math.inf
    return done.stdout, time.perf_counter() - started


def gobnilp_proof(program: Path, table: dagsmith.ScoreTable, limit: float) -> Solved:
    """SCIP's own solving time, which leaves out start-up and reading."""
    with tempfile.TemporaryDirectory() as folder:
        dagsmith.write(table, path := Path(folder) / "scores.jkl")
        path.write_text(re.sub(r"(?m)^#.*\n", "", path.read_text()))
        Path(folder, "gobnilp.set").write_text(f"limits/time = {limit}\n")
        output, _ = _run([program, "-f=jkl", path], 2 * limit + 10, folder)
    figures = dict(re.findall(r"(?m)^(Solving Time|Primal Bound|Dual Bound).*?: (\S+)", output))
    if not figures:
        return Solved(math.inf)
    gap = float(figures["Dual Bound"]) - float(figures["Primal Bound"])
    return Solved(float(figures["Solving Time"]) if "optimal solution" in output else math.inf, gap)


def astar_proof(program: Path, table: dagsmith.ScoreTable, limit: float) -> Solved:
    """Its own times for the pattern databases and the search, which leave out reading."""
    with tempfile.TemporaryDirectory() as folder:
        dagsmith.write(table, path := Path(folder) / "scores.pss")
        output, seconds = _run([program, path], limit, folder)
    if "Found solution" not in output:
        return Solved(math.inf)
    return Solved(min(seconds, sum(map(float, re.findall(r"([\d.]+)s wall", output)[1:-1]))))


def gobnilp_scoring(program: Path, codes: np.ndarray, most_parents: int, limit: float) -> float:
    """Seconds to score with BIC, less those that it takes with no parents allowed."""
    codes = np.column_stack([np.unique(column, return_inverse=True)[1] for column in codes.T])
    heading = [np.arange(codes.shape[1]), codes.max(axis=0) + 1]
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(path := Path(folder) / "data.dat", np.vstack([*heading, codes]), "%d")
        times = []
        for palim in (0, most_parents):
            settings = f'gobnilp/scoring/palim = {palim}\ngobnilp/scoring/score_type = "BIC"\n'
            Path(folder, "gobnilp.set").write_text(settings)
            times.append(_run([program, "-x", "-f=dat", path], limit, folder)[1])
    return times[1] - times[0]
