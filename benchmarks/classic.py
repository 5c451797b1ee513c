"""The classic algorithms, each beside the fastest peer for its table, with shuffled columns."""

import argparse
import math
import os
import statistics
import subprocess
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars

import dagsmith
from benchmarks.measure import print_heading, print_row
from dagsmith.runtime.clock import Clock

TABLES = ["alarm", "hailfinder", "andes", "pigs", "plants", "cwebkb", "g200", "g648"]
TOOLS = {"P": "pybnesian", "A": "andrey", "B": "bnlearn", "G": "pyagrum"}
# By table: the fastest peer, a dash where all ran out of time, and a space where none was tried.
FASTEST = {
    "hc": "PPPPP-AA",
    "tabu": "GGBBG AA",
    "ges": "AAAAA AA",
    "pc": "PPP-P-AA",
    "gs": "BBB-B - ",
    "inter-iamb": "BBBBBB- ",
    "mmhc": "PPPPPPPP",
    "rsmax2": "BBBBBBB ",
}
BNLEARN = """
options(warn = -1); suppressMessages(library(bnlearn))
given <- commandArgs(TRUE); data <- read.csv(given[2])
if (all(sapply(data, is.integer))) data[] <- lapply(data, factor)
cat(system.time(found <- get(chartr("-", ".", given[1]))(data))[["elapsed"]], "\\n")
write.table(arcs(found), quote = FALSE, row.names = FALSE, col.names = FALSE)
"""
_QUICK = 3  # Seconds. A slower peer is run on one shuffle only.


class Outcome(NamedTuple):
    seconds: float
    arcs: list[tuple[str, str]]  # An undirected edge is an arc each way.


def shuffles(folder: Path, name: str) -> Iterator[tuple[polars.DataFrame, dagsmith.Graph | None]]:
    """The table and its true graph, with new names, since dagsmith goes by the order of those."""
    truth = folder / f"simulated/{name}.truth.csv"
    path = folder / f"{'simulated' if truth.exists() else 'binary'}/{name}.csv.gz"
    columns = dagsmith.read_table(path, header=truth.exists()).variables
    for seed in range(100):
        order = np.random.default_rng(seed).permutation(len(columns))
        new = {columns[old].name: f"v{place:04}" for place, old in enumerate(order)}
        frame = polars.DataFrame({new[columns[old].name]: columns[old].values for old in order})
        arcs = dagsmith.read_graph(truth).arcs if truth.exists() else None
        yield frame, arcs and dagsmith.Graph(new.values(), [map(new.get, arc) for arc in arcs])


def run_peer(options: Namespace, tool: str, algorithm: str, frame: polars.DataFrame) -> Outcome:
    script = Path(__file__).with_name("classic_peers.py")
    start = (
        [options.rscript, "-e", BNLEARN] if tool == "bnlearn" else [options.python, script, tool]
    )
    one_thread = {f"{each}_NUM_THREADS": "1" for each in ("OMP", "OPENBLAS", "NUMBA")}
    with tempfile.TemporaryDirectory() as folder:
        # Every peer refuses a constant column.
        frame.select(name for name in frame.columns if frame[name].n_unique() > 1).write_csv(
            path := Path(folder) / "table.csv"
        )
        seconds, *lines = subprocess.run(
            [*start, algorithm, path], env=os.environ | one_thread, stdout=subprocess.PIPE,
            text=True, check=True,
        ).stdout.splitlines()  # fmt: skip
    return Outcome(float(seconds), [tuple(line.split()) for line in lines])


def run_ours(algorithm: str, table: dagsmith.Table) -> Outcome:
    """The whole call, from a table in memory to a checked result."""
    clock = Clock()
    graph = dagsmith.learn(table, algorithm=algorithm, score="bic", threads=1).graph
    return Outcome(clock.seconds, [*graph.arcs, *graph.edges, *(e[::-1] for e in graph.edges)])


def quality(outcome: Outcome, table: dagsmith.Table, truth: dagsmith.Graph | None):
    """BIC and SHD. A peer's arcs may form a cycle, and are then compared as they are."""
    pairs = set(outcome.arcs)
    edges = [pair for pair in pairs if pair[::-1] in pairs]
    try:
        graph = dagsmith.Graph(arcs=pairs.difference(edges), edges=edges)
    except dagsmith.InputError:
        wrong = truth and {*pairs} ^ {
            *(true := dagsmith.cpdag(truth)).arcs, *true.edges, *(e[::-1] for e in true.edges)
        }  # fmt: skip
        return math.nan, len(set(map(frozenset, wrong))) if truth else math.nan
    score = dagsmith.score(table, dagsmith.consistent_extension(graph, force=True), score="bic")
    return score.score, dagsmith.compare(graph, truth).shd if truth else math.nan


def cell(options: Namespace, algorithm: str, name: str, tool: str | None) -> None:
    ours, theirs = [], []
    for frame, truth in shuffles(options.folder, name):
        table = dagsmith.read_table(frame, all_discrete=frame.dtypes[0].is_integer())
        outcome = run_ours(algorithm, table)
        ours.append((outcome.seconds, *quality(outcome, table, truth)))
        if tool and (not theirs or theirs[0][0] < _QUICK):
            outcome = run_peer(options, tool, algorithm, frame)
            theirs.append((outcome.seconds, *quality(outcome, table, truth)))
        if len(ours) == options.shuffles:
            break
    (our_time, *our_quality), (their_time, *their_quality) = (
        [statistics.median(times), *map(statistics.fmean, rest)]
        for times, *rest in (zip(*side or [[math.nan] * 3], strict=True) for side in (ours, theirs))
    )
    figures = [
        f"{their_time:.2f}", f"{our_time:.3f}", f"{their_time / our_time:.0f}",
        *(f"{each:,.0f}" for pair in zip(their_quality, our_quality, strict=True) for each in pair),
    ]  # fmt: skip
    print_row(f"`{algorithm}`", name, tool or "", *(each.replace("nan", "") for each in figures))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds simulated/ and binary/")
    parser.add_argument("--python", type=Path, required=True, help="one that has the peers")
    parser.add_argument("--rscript", type=Path, required=True, help="one that has bnlearn")
    parser.add_argument("--algorithms", nargs="+", default=list(FASTEST), choices=FASTEST)
    parser.add_argument("--tables", nargs="+", default=TABLES, choices=TABLES)
    parser.add_argument("--shuffles", type=int, default=3)
    options = parser.parse_args()
    print_heading(
        "Algorithm", "Table", "Peer", "Its seconds", "Ours", "Ratio", "Its BIC", "Ours", "Its SHD",
        "Ours",
    )  # fmt: skip
    for algorithm in options.algorithms:
        for name, letter in zip(TABLES, FASTEST[algorithm], strict=True):
            if name in options.tables and letter != " ":
                cell(options, algorithm, name, TOOLS.get(letter))


if __name__ == "__main__":
    main()
