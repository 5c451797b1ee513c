"""SHD per true arc with no options, beside the peers' methods on the same samples.

python -m benchmarks.accuracy NETWORK... --folder FOLDER --rscript PATH --python PATH

FOLDER is that of `dagsmith study who-learns-better`, which supplies our runs. The peers' go in
FOLDER/peers. `--python` has pyAgrum, andrey-core and flopsearch. A peer that runs out of time on a
network is not given its larger samples.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean

import numpy as np
import polars as pl

import dagsmith
from benchmarks.measure import print_heading, print_row
from dagsmith.studies.accuracy.study import RATIOS, draw_sample
from dagsmith.studies.ledger import Ledger
from dagsmith.studies.schedule import by_name

IN_R = {"tabu": "tabu", "mmhc": "mmhc", "pc": "pc.stable"}
METHODS = {
    "discrete": (*IN_R, "miic", "ges", "boss", "grasp"),
    "Gaussian": (*IN_R, "ges", "boss", "grasp", "flop"),
}
KEY = ("network", "ratio", "sample", "method")
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"), "1")


def kind_of(truth):
    return "discrete" if truth.is_discrete else "Gaussian"


def write_sample(table, path):
    """Shuffled, under plain names, and without the constant columns that most peers refuse."""
    varied = [each for each in table.variables if len(np.unique(each.values)) > 1]
    order = np.random.default_rng(0).permutation(len(varied))
    columns = {f"v{place}": varied[at] for place, at in enumerate(order)}
    pl.DataFrame({alias: each.values for alias, each in columns.items()}).write_csv(path)
    return {alias: each.name for alias, each in columns.items()}


def run_peer(method, truth, table, options):
    with tempfile.TemporaryDirectory() as folder:
        names = write_sample(table, path := Path(folder, "rows.csv"))
        words = [options.python, Path(__file__).with_name("accuracy_peers.py"), method, path]
        if method in IN_R:
            classes = "factor" if truth.is_discrete else "numeric"
            found = f'{IN_R[method]}(read.csv("{path}", colClasses="{classes}"))'
            program = (
                f"library(bnlearn); write.table(arcs({found}), quote=F, row.names=F, col.names=F)"
            )
            words = [options.rscript, "-e", program]
        done = subprocess.run(
            words, capture_output=True, text=True, check=True, timeout=options.cap,
            env=os.environ | ONE_THREAD,
        )  # fmt: skip
    pairs = {tuple(map(names.get, line.split())) for line in done.stdout.splitlines()}
    arcs = [pair for pair in pairs if pair[::-1] not in pairs]
    edges = [pair for pair in pairs if pair[::-1] in pairs and pair[0] < pair[1]]
    return dagsmith.compare(dagsmith.Graph(truth.order, arcs, edges), truth.graph).shd_per_arc


def run_series(name, truth, sample, method, ledger, options):
    failure = ""
    for ratio in RATIOS:
        key = dict(zip(KEY, (name, ratio, sample, method), strict=True))
        if row := ledger.get(key):
            failure = row["failure"]
            continue
        distance = None
        if failure != "time":
            try:
                distance = run_peer(method, truth, draw_sample(truth, ratio, sample), options)
                failure = ""
            except subprocess.TimeoutExpired:
                failure = "time"
            except subprocess.CalledProcessError as error:
                failure = "".join(error.stderr.strip().splitlines()[-2:])[:200] or "crash"
            except dagsmith.InputError as error:  # Its arcs form a cycle.
                failure = str(error)[:200]
        ledger.add(key | {"shd_per_arc": distance, "failure": failure})


def report(truths, folder):
    """Each peer is compared with us on the samples that it finished."""
    runs = pl.read_csv(folder / "runs.csv").filter(criterion="default")
    ours = {row[:3]: row[3] for row in runs.select(*KEY[:3], "shd_per_arc").iter_rows()}
    pairs = defaultdict(list)
    for *key, method, theirs, _, _ in pl.read_csv(folder / "peers" / "runs.csv").iter_rows():
        if theirs is not None and tuple(key) in ours:
            group = kind_of(truths[key[0]]), "small" if key[1] < 1 else "large"
            pairs[*group, method].append((theirs, ours[tuple(key)]))
    print_heading("Data", "Samples", "Peer", "Finished", "Its SHD per arc", "Ours", "Lower by")
    for key, own in sorted(pairs.items()):
        theirs, mine = map(fmean, zip(*own, strict=True))
        print_row(*key, len(own), f"{theirs:.3f}", f"{mine:.3f}", f"{1 - mine / theirs:.0%}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs="+", type=Path)
    parser.add_argument("--folder", type=Path, required=True)
    parser.add_argument("--rscript", default="Rscript")
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--samples", type=int, default=1)
    parser.add_argument("--cap", type=float, default=20, help="seconds for each run of a peer")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    truths = {name: dagsmith.read_network(path) for name, path in by_name(options.networks).items()}
    ledger = Ledger(options.folder / "peers", KEY, ("shd_per_arc", "failure"))
    series = [
        (name, truth, sample, method, ledger, options)
        for sample in range(options.samples)
        for name, truth in truths.items()
        for method in METHODS[kind_of(truth)]
    ]
    with ThreadPoolExecutor(options.jobs) as pool:
        list(pool.map(lambda each: run_series(*each), series))
    report(truths, options.folder)


if __name__ == "__main__":
    main()
