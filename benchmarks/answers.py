"""Reading, querying, predicting, sampling, fitting and the bootstrap, beside pyAgrum and bnlearn.

python -m benchmarks.answers DATA_FOLDER --rscript PATH

DATA_FOLDER has networks/NAME.bif.gz. pyAgrum must be installed, and bnlearn in that R.
"""

import argparse
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pyagrum
from pyagrum import skbn

import dagsmith
from benchmarks.measure import best_seconds, in_r, print_heading, print_ratio, unzipped

ROWS = 100_000


def questions(network, count, findings):
    """Random targets, with evidence from sampled rows, so that it is possible."""
    generator, rows = np.random.default_rng(0), network.sample(count).to_polars()
    for row in rows.iter_rows(named=True):
        target, *observed = generator.permutation(network.order)[: findings + 1].tolist()
        yield target, {name: row[name] for name in observed}


def ask_pyagrum(model, asked):
    for target, given in asked:
        engine = pyagrum.LazyPropagation(model)
        engine.setNumberOfThreads(1)
        engine.setEvidence(given)
        engine.addTarget(target)
        engine.makeInference()
        yield engine.posterior(target).toarray()


def beside_pyagrum(name, path):
    network, model = dagsmith.read_network(path), pyagrum.loadBN(str(path))
    print_ratio(
        f"Read {name}.bif", "pyAgrum", best_seconds(partial(pyagrum.loadBN, str(path))),
        best_seconds(partial(dagsmith.read_network, path)),
    )  # fmt: skip
    asked = list(questions(network, 50, 5))
    for (target, given), theirs in zip(asked, ask_pyagrum(model, asked), strict=True):
        ours = list(network.query(target, given, method="exact")[target].values())
        assert np.allclose(ours, theirs, atol=1e-4)
    print_ratio(
        f"A query on {name}, 5 findings", "pyAgrum",
        best_seconds(lambda: list(ask_pyagrum(model, asked))) / len(asked),
        best_seconds(lambda: [network.query(*each) for each in asked]) / len(asked),
    )  # fmt: skip


def predicting(path, target):
    network = dagsmith.read_network(path)
    frame = network.sample(ROWS).to_pandas().drop(columns=target)
    classifier = skbn.createBNClassifier()
    classifier.fromTrainedModel(pyagrum.loadBN(str(path)), target, network.states(target)[0])
    print_ratio(
        f"Predict {ROWS:,} rows of {path.stem}", "pyAgrum",
        best_seconds(lambda: classifier.predict_proba(frame), 1),
        best_seconds(lambda: network.predict(frame, target)),
    )  # fmt: skip


def beside_bnlearn(name, path, rscript):
    network = dagsmith.read_network(path)
    frame = network.sample(ROWS).to_pandas()
    setup = f'net <- read.bif("{path}"); dag <- bn.net(net); rows <- rbn(net, {ROWS})'
    theirs = in_r(rscript, setup, f"rbn(net, {ROWS})", 'bn.fit(dag, rows, method="bayes")')
    ours = (
        lambda: network.sample(ROWS).to_pandas(),
        lambda: dagsmith.fit(network.graph, frame),
    )
    for task, their, our in zip(("Sample", "Fit"), theirs, ours, strict=True):
        print_ratio(f"{task} {ROWS:,} rows of {name}", "bnlearn", their, best_seconds(our))


def bootstrapping(path, rscript, folder):
    frame = dagsmith.read_network(path).sample(5000).to_pandas().sample(frac=1, axis=1)
    frame.to_csv(folder / "rows.csv", index=False)
    setup = f'rows <- read.csv("{folder / "rows.csv"}", colClasses="factor")'
    [theirs] = in_r(rscript, setup, 'boot.strength(rows, R=200, algorithm="tabu")', repeats=1)
    ours = partial(dagsmith.bootstrap, frame, algorithm="tabu", score="bic", threads=1)
    print_ratio("200 replicates of tabu on alarm", "bnlearn", theirs, best_seconds(ours, 2))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rscript", default="Rscript")
    options = parser.parse_args()
    pyagrum.setNumberOfThreads(1)
    print_heading("Task", "Peer", "Peer's time", "dagsmith", "Ratio")
    with tempfile.TemporaryDirectory() as folder:
        paths = {
            name: unzipped(options.data / "networks" / f"{name}.bif.gz", Path(folder))
            for name in ("alarm", "munin", "hepar2")
        }
        for name in ("alarm", "munin"):
            beside_pyagrum(name, paths[name])
        predicting(paths["alarm"], "HYPOVOLEMIA")
        for name in ("alarm", "hepar2"):
            beside_bnlearn(name, paths[name], options.rscript)
        bootstrapping(paths["alarm"], options.rscript, Path(folder))


if __name__ == "__main__":
    main()
