"""Seconds for every algorithm, score and function, as rows, columns and states grow tenfold.

python -m benchmarks.everything [algorithms] [scores] [functions] [--only NAME...]

The tables are generated. The last column is the most that the process grew in any one call.
"""

import argparse
import tempfile
import threading
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

import numpy as np
import psutil

import dagsmith
from benchmarks.measure import print_heading, print_row
from benchmarks.scale import sample_network
from dagsmith.criteria.scores import SCORES
from dagsmith.learning.learner import Learner
from dagsmith.learning.options import ScoreOptions
from dagsmith.runtime.clock import Clock
from dagsmith.runtime.run import Run
from dagsmith.search.registry import ALGORITHMS, resolve_algorithm

# Variables, rows, and a factor on the 2 to 4 states of a column.
SHAPES = {
    "Tiny": (6, 100, 1), "Usual": (20, 2000, 1), "Rows": (20, 20_000, 1),
    "Columns": (200, 2000, 1), "States": (20, 2000, 10),
}  # fmt: skip
KINDS = ("discrete", "continuous", "mixed", "holes")
CAP = 5.0


@cache
def generated(kind, size, rows, factor):
    columns, arcs = sample_network(size, rows)
    generator = np.random.default_rng(0)
    for place, (name, codes) in enumerate(columns.items()):
        if kind == "continuous" or (kind == "mixed" and place % 2):
            columns[name] = codes + generator.normal(scale=0.5, size=rows)
            continue
        finer = codes.astype(int) * factor + generator.integers(factor, size=rows)
        columns[name] = np.char.add("s", finer.astype(str))
        if kind == "holes":
            columns[name][generator.random(rows) < 0.05] = ""
    return dagsmith.read_table(columns), arcs


def measure(task):
    """Seconds without compilation, whether the cap ended it, and the megabytes gained."""
    process, done = psutil.Process(), threading.Event()
    sizes = [process.memory_info().rss]

    def watch():
        while not done.wait(0.02):
            sizes.append(process.memory_info().rss)

    threading.Thread(target=watch).start()
    clock, cell = Clock(), "refused"
    try:
        with suppress(dagsmith.InputError):
            is_capped = getattr(task(), "status", "") == "time_limit"
            cell = f"{'over ' * is_capped}{clock.seconds:.2g}"
    finally:
        done.set()
    return cell, (max(sizes) - sizes[0]) / 1e6


def searched(algorithm, score, table, _):
    def search():
        run = Run(threads=1)
        run.cap = CAP
        learner = Learner(resolve_algorithm(algorithm), ScoreOptions(score), dagsmith.Knowledge())
        return learner.learn(table, run)

    return search


def algorithms(_):
    for name in ALGORITHMS:
        for kind in KINDS[:3]:
            yield name, kind, partial(searched, name, "bic")


def scores(_):
    for name, score in SCORES.items():
        for kind in score.kinds if name != "loglik" else ():
            yield f"tabu, {name}", kind, partial(searched, "tabu", name)
    for name in ("auto", "pc"):
        for kind in KINDS:
            yield f"{name}, default", kind, partial(searched, name, None)


def functions(folder):
    def read_back(reader, item, name):
        dagsmith.write(item, folder / name)
        return partial(reader, folder / name)

    def first(table, count=1):
        return [each.name for each in table.variables[:count]]

    def rest_given(network):
        row = network.sample(1).to_polars().row(0, named=True)
        return dict(list(row.items())[::4])

    quick = {"algorithm": "hc", "threads": 1}
    limited = {"max_parents": 2, "threads": 1, "time_limit": CAP}
    tasks = {
        "read_table": lambda t, g, n: read_back(dagsmith.read_table, t, "t.csv"),
        "score": lambda t, g, n: partial(dagsmith.score, t, g),
        "independence_test": lambda t, g, n: partial(dagsmith.independence_test, t, *first(t, 3)),
        "fit": lambda t, g, n: partial(dagsmith.fit, g, t),
        "query": lambda t, g, n: partial(n.query, given=rest_given(n)),
        "explain": lambda t, g, n: partial(n.explain, rest_given(n)),
        "predict": lambda t, g, n: partial(n.predict, t, *first(t)),
        "log_likelihood": lambda t, g, n: partial(n.log_likelihood, t),
        "sample": lambda t, g, n: partial(n.sample, t.rows),
        "impute": lambda t, g, n: partial(dagsmith.impute, t.to_polars(), n),
        "bootstrap": lambda t, g, n: partial(dagsmith.bootstrap, t, replicates=5, **quick),
        "validate": lambda t, g, n: partial(dagsmith.validate, t, folds=5, **quick),
        "candidate_sets": lambda t, g, n: partial(dagsmith.candidate_sets, t, **limited),
        "enumerate": lambda t, g, n: partial(dagsmith.enumerate_networks, t, best=100, **limited),
        "arc_posteriors": lambda t, g, n: partial(dagsmith.arc_posteriors, t, **limited),
        "compare": lambda t, g, n: partial(dagsmith.compare, g, g),
        "read_network": lambda t, g, n: read_back(dagsmith.read_network, n, "n.net"),
        "write, JSON": lambda t, g, n: partial(dagsmith.write, n, folder / "n.json"),
        "write, SVG": lambda t, g, n: partial(dagsmith.write, n, folder / "n.svg"),
        "write, HTML": lambda t, g, n: partial(dagsmith.write, n, folder / "n.html"),
    }  # fmt: skip

    def prepared(make, table, arcs):
        return make(table, dagsmith.Graph(arcs=arcs), dagsmith.fit(arcs, table))

    for name, make in tasks.items():
        for kind in KINDS:
            yield name, kind, partial(prepared, make)


def main():
    parts = {part.__name__: part for part in (algorithms, scores, functions)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--only", nargs="+")
    options = parser.parse_args()
    print_heading("Call", "Data", *SHAPES, "MB")
    with tempfile.TemporaryDirectory() as folder:
        calls = [call for part in options.parts for call in parts[part](Path(folder))]
        for name, kind, prepare in calls:
            if options.only and name not in options.only:
                continue
            measure(prepare(*generated(kind, *SHAPES["Tiny"])))  # Imports.
            cells = [
                ("", 0) if kind == "continuous" and shape[2] > 1
                else measure(prepare(*generated(kind, *shape)))
                for shape in SHAPES.values()
            ]  # fmt: skip
            print_row(name, kind, *(cell for cell, _ in cells), f"{max(mb for _, mb in cells):.0f}")


if __name__ == "__main__":
    main()
