"""Which score recovers structure best, and which predicts held-out rows best.

python -m benchmarks.defaults recovery NETWORK... --folder FOLDER
python -m benchmarks.defaults held-out TABLE... --folder FOLDER --rscript PATH

Finished runs are kept in FOLDER. A score is written as `name,iss,prior`, where the prior is the
penalty for each arc as a multiple of ln(variables).
"""

import argparse
import math
import subprocess
import tempfile
from collections import defaultdict
from contextlib import suppress
from itertools import product
from pathlib import Path
from statistics import fmean

import polars as pl

import dagsmith
from benchmarks.measure import print_heading, print_row, shuffled_codes
from dagsmith.studies.accuracy.study import RATIOS, draw_sample
from dagsmith.studies.ledger import Ledger
from dagsmith.studies.schedule import Crew, by_name

DISCRETE = ("bdeu,1,0", "bdeu,1,1", "bdeu,3,1", "bdeu,3,1.5", "bdeu,5,1.5", "bds,1,1", "qnml,,1")
GAUSSIAN = ("bic,,0", "bic,,0.5", "bic,,1", "bic,,1.5", "bge,,1")
CREW = Crew(None, None, lambda *_: None)


def score_options(spelt, variables):
    if spelt == "default":
        return {}
    name, iss, prior = spelt.split(",")
    penalty = float(prior) * math.log(variables)
    return {"score": name, "iss": float(iss) if iss else None, "edge_penalty": penalty}


def recover(truths, settings, _):
    truth = truths[settings["network"]]
    table = draw_sample(truth, settings["ratio"], settings["sample"])
    options = score_options(settings["score"], len(truth.order))
    found = dagsmith.learn(table, algorithm="anneal", threads=1, **options)
    distance = dagsmith.compare(found, truth.graph)
    return {"shd_per_arc": distance.shd_per_arc, "seconds": round(found.seconds, 2)}


def recovery(options):
    truths = {name: dagsmith.read_network(path) for name, path in by_name(options.files).items()}
    key = ("network", "ratio", "sample", "score")
    plan = [
        dict(zip(key, (name, ratio, sample, score), strict=True))
        for name, ratio, sample in product(truths, options.ratios, range(options.samples))
        for score in options.scores or (DISCRETE if truths[name].is_discrete else GAUSSIAN)
    ]
    ledger, found = Ledger(options.folder, key, ("shd_per_arc", "seconds")), defaultdict(list)
    for row in CREW.carry_out(recover, truths, plan, ledger):
        kind = "discrete" if truths[row["network"]].is_discrete else "Gaussian"
        found[kind, row["score"]].append((float(row["ratio"]) < 1, float(row["shd_per_arc"])))
    print_heading("Data", "Score", "Small samples", "Large samples")
    for label, own in found.items():
        sides = ([shd for is_small, shd in own if is_small == side] for side in (True, False))
        print_row(*label, *(f"{fmean(side):.3f}" if side else "" for side in sides))


def bnlearn_tabu(frame, rscript):
    with tempfile.TemporaryDirectory() as folder:
        rows, arcs = Path(folder, "rows.csv"), Path(folder, "arcs.csv")
        frame.select(each for each in frame if each.n_unique() > 1).write_csv(rows)
        found = f'arcs(tabu(read.csv("{rows}", colClasses="factor")))'
        program = f'library(bnlearn); write.csv({found}, "{arcs}", row.names=FALSE)'
        subprocess.run([rscript, "-e", program], check=True, capture_output=True, timeout=90)
        return dagsmith.read_graph(arcs)


def hold_out(shared, settings, _):
    """Every fifth row is held out. All graphs get the same, default, parameters."""
    paths, rscript = shared
    frame = pl.DataFrame(shuffled_codes(paths[settings["table"]]), orient="row")
    table = dagsmith.read_table(frame, all_discrete=True)
    training, held_out = (
        [row for row in range(table.rows) if (row % 5 == 0) == side] for side in (False, True)
    )
    with suppress(subprocess.TimeoutExpired):
        if settings["score"] == "bnlearn":
            graph = bnlearn_tabu(frame[training], rscript)
        else:
            options = score_options(settings["score"], frame.width)
            graph = dagsmith.learn(table.take(training), algorithm="anneal", threads=1, **options)
        network = dagsmith.fit(graph, table.take(training))
        return {"log_likelihood": round(network.log_likelihood(frame[held_out]).mean(), 3)}
    return {"log_likelihood": None}


def held_out(options):
    paths, scores = by_name(options.files), ["bnlearn", *(options.scores or ["default"])]
    plan = [{"table": name, "score": score} for name, score in product(paths, scores)]
    ledger = Ledger(options.folder, ("table", "score"), ("log_likelihood",))
    rows = CREW.carry_out(hold_out, (paths, options.rscript), plan, ledger)
    print_heading("Table", *scores)
    for name in paths:
        print_row(name, *(row["log_likelihood"] for row in rows if row["table"] == name))


def main():
    parts = {"recovery": recovery, "held-out": held_out}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--folder", type=Path, required=True)
    parser.add_argument("--scores", nargs="+")
    parser.add_argument("--samples", type=int, default=1)
    parser.add_argument("--ratios", nargs="+", type=float, default=RATIOS)
    parser.add_argument("--rscript", default="Rscript")
    options = parser.parse_args()
    parts[options.part](options)


if __name__ == "__main__":
    main()
