"""Ordinary tables with no options, and learning with missing cells beside bnlearn.

python -m benchmarks.messy DATA_FOLDER --rscript PATH

DATA_FOLDER has tables/, sachs/ and networks/alarm.bif.gz.
"""

import argparse
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import dagsmith
from benchmarks.measure import best_seconds, command, in_r, print_heading, print_row

WITHOUT_HEADER = ("adult-test.csv",)


def ordinary_tables(paths):
    print_heading("Table", "Rows", "Variables", "Whole process", "Arcs", "Status")
    for path in paths:
        has_header = path.name not in WITHOUT_HEADER
        arguments = ["learn", path, "--json", *["--no-header"] * (not has_header)]
        command(*arguments)  # So that nothing is left to compile.
        finished, rows = command(*arguments), dagsmith.describe(path, header=has_header).rows
        found = finished.result
        print_row(
            path.name, f"{rows:,}", len(found["nodes"]), f"{finished.seconds:.1f} s",
            len(found["arcs"]), found["status"],
        )  # fmt: skip


def missing_cells(truth, samples, rscript, folder):
    print_heading("Sample", "bnlearn", "Its SHD", "`hc`", "Ratio", "SHD", "`auto`", "SHD")
    rows, arcs = folder / "rows.csv", folder / "arcs.csv"
    for seed in range(samples):
        frame = truth.sample(5000, seed=seed).to_pandas().sample(frac=1, axis=1, random_state=seed)
        frame.mask(np.random.default_rng(seed).random(frame.shape) < 0.1).to_csv(rows, index=False)
        [theirs] = in_r(
            rscript, f'rows <- read.csv("{rows}", colClasses="factor", na.strings="")',
            f'write.csv(arcs(structural.em(rows)), "{arcs}", row.names=FALSE)', repeats=1,
        )  # fmt: skip
        climb = partial(dagsmith.learn, rows, algorithm="hc", score="bic", threads=1)
        ours, default = best_seconds(climb, 3), command("learn", rows, "--json", "--threads", 1)
        graphs = (dagsmith.read_graph(arcs).arcs, climb().graph.arcs, default.result["arcs"])
        shds = [
            dagsmith.compare(dagsmith.Graph(truth.order, each), truth.graph).shd for each in graphs
        ]
        print_row(
            seed, f"{theirs:.1f} s", shds[0], f"{ours:.2f} s", f"{theirs / ours:.0f}", shds[1],
            f"{default.seconds:.1f} s", shds[2],
        )  # fmt: skip


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rscript", default="Rscript")
    parser.add_argument("--samples", type=int, default=1, help="bnlearn takes minutes for each")
    options = parser.parse_args()
    sachs = (options.data / "sachs" / f"sachs.2005.{k}.txt" for k in ("continuous", "discrete"))
    ordinary_tables([*sorted(options.data.glob("tables/*")), *sachs])
    truth = dagsmith.read_network(options.data / "networks" / "alarm.bif.gz")
    with tempfile.TemporaryDirectory() as folder:
        missing_cells(truth, options.samples, options.rscript, Path(folder))


if __name__ == "__main__":
    main()
