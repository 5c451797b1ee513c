"""Mixed, Gaussian and incomplete tables, and the smaller jobs, beside bnlearn.

python -m benchmarks.mixed --rscript PATH

The tables are generated, with 20 variables and 20,000 rows. Each side starts from its own frame in
memory.
"""

import argparse
import tempfile
from functools import partial
from pathlib import Path

import dagsmith
from benchmarks.everything import KINDS, generated
from benchmarks.measure import best_seconds, in_r, print_heading, print_ratio


def tasks(kind, frame, graph):
    """Each one's name, R expression and function."""
    learn = partial(dagsmith.learn, frame, threads=1)
    network, target = dagsmith.fit(graph, frame), frame.columns[0]
    if kind == "holes":
        yield "`pc`", "pc.stable(rows)", partial(learn, algorithm="pc")
        yield (
            "`fit` by EM",
            'bn.fit(dag, rows, method="hard-em")',
            partial(dagsmith.fit, graph, frame),
        )
        yield (
            "`impute`",
            'impute(net, rows, method="bayes-lw")',
            partial(dagsmith.impute, frame, network),
        )
        return
    if kind == "mixed":
        for ours, theirs in (("hc", "hc"), ("tabu", "tabu"), ("pc", "pc.stable"), ("mmhc", "mmhc")):
            test = "g2" if ours in ("pc", "mmhc") else None
            yield (
                f"`{ours}`",
                f"{theirs}(rows)",
                partial(learn, algorithm=ours, score="bic", test=test),
            )
    if kind == "continuous":
        cut = 'hc(discretize(rows, method="hartemink", breaks=3, ibreaks=20))'
        yield (
            "Hartemink's cuts, then `hc`",
            cut,
            partial(learn, algorithm="hc", score="bic", bins=3),
        )
    yield "`score`", "score(dag, rows)", partial(dagsmith.score, frame, graph, score="bic")
    yield "`fit`", "bn.fit(dag, rows)", partial(dagsmith.fit, graph, frame)
    yield "`sample`", "rbn(net, nrow(rows))", lambda: network.sample(len(frame)).to_pandas()
    yield (
        "`log_likelihood`",
        "logLik(net, rows, by.sample=TRUE)",
        partial(network.log_likelihood, frame),
    )
    guess = f'predict(net, "{target}", rows, method="bayes-lw")'
    yield "`predict`", guess, partial(network.predict, frame, target)
    folds = partial(dagsmith.validate, frame, algorithm="hc", score="bic", threads=1)
    yield "`validate` of `hc`", 'bn.cv(rows, "hc")', folds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rscript", default="Rscript")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    options = parser.parse_args()
    print_heading("Task", "Peer", "Peer's time", "dagsmith", "Ratio")
    for kind in options.kinds:
        table, _ = generated(kind, 20, 20_000, 1)
        frame, graph = table.to_pandas(), dagsmith.learn(table, algorithm="hc", score="bic").graph
        own = list(tasks(kind, frame, graph))
        with tempfile.TemporaryDirectory() as folder:
            frame.to_csv(path := Path(folder, "rows.csv"), index=False)
            setup = (
                f'rows <- read.csv("{path}", stringsAsFactors=TRUE, na.strings=""); '
                f'dag <- model2network("{graph.model_string()}"); net <- bn.fit(dag, rows)'
            )
            theirs = in_r(options.rscript, setup, *(each for _, each, _ in own), repeats=2)
        for (name, _, ours), seconds in zip(own, theirs, strict=True):
            print_ratio(f"{name}, {kind}", "bnlearn", seconds, best_seconds(ours, 3))


if __name__ == "__main__":
    main()
