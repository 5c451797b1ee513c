"""Order search on Gaussian data, beside FLOP with 20 restarts."""

import argparse
import statistics
import subprocess
import tempfile
from pathlib import Path

import numpy as np

import dagsmith
from benchmarks.measure import print_heading, print_row, race

# Variables, arcs for each variable, and rows.
SHAPES = [
    (60, 2, 1000), (60, 4, 1000), (60, 8, 1000), (200, 2, 1000), (200, 4, 1000), (200, 8, 1000),
    (500, 4, 2000), (1000, 2, 2000),
]  # fmt: skip
FLOP = """
import sys, time, flopsearch, numpy
values, started = numpy.load(sys.argv[1]), time.perf_counter()
cpdag = flopsearch.flop(values, 2.0, restarts=20)
print(time.perf_counter() - started)
numpy.save(sys.argv[1], cpdag)
"""


def sample(size: int, density: int, rows: int, seed: int) -> np.ndarray:
    """Standardised rows of a linear model on a random DAG, with the columns shuffled."""
    generator = np.random.default_rng(seed)
    arcs = np.triu(generator.random((size, size)) < 2 * density / (size - 1), 1)
    weights = arcs * generator.uniform(0.25, 1, arcs.shape) * generator.choice([-1, 1], arcs.shape)
    values = generator.normal(size=(rows, size)) * generator.uniform(0.5, 2, size) ** 0.5
    for child in range(size):
        values[:, child] += values @ weights[:, child]
    return ((values - values.mean(axis=0)) / values.std(axis=0))[:, generator.permutation(size)]


def extension(cpdag: np.ndarray) -> list[tuple[str, str]]:
    """A DAG in the class that FLOP returns: 1 marks an arc, and 2 an undirected edge."""
    left, arcs = cpdag.copy(), []
    while (loose := np.flatnonzero((left + left.T).any(axis=0))).size:
        for node in loose[~(left[loose] == 1).any(axis=1)]:
            joined, around = (left + left.T) > 0, np.flatnonzero(left[:, node])
            undirected = np.flatnonzero(left[node])
            if joined[np.ix_(undirected, around)].sum() == len(undirected) * (len(around) - 1):
                arcs += [(f"V{parent + 1}", f"V{node + 1}") for parent in around]
                left[node] = left[:, node] = 0
    return arcs


def compare(python: Path, values: np.ndarray) -> tuple[float, float]:
    """FLOP's seconds, and ours to its score. Both use BIC with a doubled penalty, its default."""
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder, "array.npy"), values)
        theirs, cpdag = float(subprocess.check_output([python, "-c", FLOP, path])), np.load(path)
    score = dagsmith.BIC(edge_penalty=np.log(len(values)) / 2)
    target = dagsmith.score(values, extension(cpdag), score=score).score
    return theirs, race(values, target - 1e-4, score=score, time_limit=2 * theirs + 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", type=Path, required=True, help="one that has flopsearch")
    parser.add_argument("--samples", type=int, default=3)
    parser.add_argument(
        "--shape", type=int, nargs=3, action="append", metavar=("VARIABLES", "ARCS", "ROWS")
    )
    options = parser.parse_args()
    print_heading("Variables", "Arcs a variable", "Rows", "FLOP", "`auto`", "Ratio of each sample")
    for shape in options.shape or SHAPES:
        pairs = [compare(options.python, sample(*shape, seed)) for seed in range(options.samples)]
        medians = (f"{statistics.median(side):.2f} s" for side in zip(*pairs, strict=True))
        print_row(*shape, *medians, ", ".join(f"{theirs / ours:.1f}" for theirs, ours in pairs))


if __name__ == "__main__":
    main()
