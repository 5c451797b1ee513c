"""Generated tables: ten thousand variables, two threads, time limits and start-up."""

import argparse
import multiprocessing
import statistics
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import polars

import dagsmith
from benchmarks.measure import command, print_heading, print_row
from dagsmith.runtime.clock import Clock

ASIA = Path(__file__).parents[1] / "examples/asia.csv"


def sample_network(size: int, rows: int) -> tuple[dict[str, np.ndarray], list[tuple[str, str]]]:
    """Rows and arcs of a random network: 2 to 4 states, up to 3 parents, names shuffled."""
    generator = np.random.default_rng(size)
    names = [f"x{label}" for label in generator.permutation(size)]
    arity = generator.integers(2, 5, size)
    columns, arcs = {}, []
    for child, name in enumerate(names):
        parents = generator.choice(child, min(child, generator.integers(4)), replace=False)
        configuration = np.zeros(rows, np.int64)
        for parent in parents:
            configuration = configuration * arity[parent] + columns[names[parent]]
            arcs.append((names[parent], name))
        table = generator.dirichlet(np.full(arity[child], 0.7), int(arity[parents].prod()))
        below = table.cumsum(axis=1)[configuration, :-1] < generator.random((rows, 1))
        columns[name] = below.sum(axis=1).astype(np.int8)
    return dict(sorted(columns.items())), arcs


def wide(folder: Path) -> None:
    columns, arcs = sample_network(10_000, 5_000)
    polars.DataFrame(columns).write_csv(folder / "wide.csv")
    finished = command("learn", folder / "wide.csv", "--score", "bic", "--threads", 1, "--json")
    found, true = ({frozenset(arc) for arc in each} for each in (finished.result["arcs"], arcs))
    truth = dagsmith.score(columns, arcs, score="bic").score
    print_heading("Whole process", "Peak memory", "BIC", "True graph's", "Precision", "Recall")
    print_row(
        f"{finished.seconds:.0f} s", f"{finished.gigabytes:.1f} GB",
        f"{finished.result['score']:,.0f}", f"{truth:,.0f}",
        f"{len(found & true) / len(found):.3f}", f"{len(found & true) / len(true):.3f}",
    )  # fmt: skip


def threads(_: Path) -> None:
    """The machine's own limit is what two separate one-thread runs gain by going side by side."""
    print_heading("Variables", "Rows", "Kind", "One thread", "Two threads", "Ratio", "Limit")
    for size, rows, kind in [
        (100, 5000, "discrete"),
        (1000, 1000, "discrete"),
        (200, 1000, "Gaussian"),
    ]:
        data = _table(size, rows, kind)
        with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
            trials = [
                (
                    _seconds(data, 1),
                    _seconds(data, 2),
                    statistics.fmean(pool.map(_seconds, [data] * 2)),
                )
                for _ in range(3)
            ]
        one, two, side_by_side = map(statistics.median, zip(*trials, strict=True))
        print_row(
            size, rows, kind, f"{one:.2f} s", f"{two:.2f} s", f"{one / two:.2f}",
            f"{2 * one / side_by_side:.2f}",
        )  # fmt: skip


def _seconds(data: dict[str, np.ndarray], threads: int = 1) -> float:
    return dagsmith.learn(data, score="bic", threads=threads).seconds


def deadlines(_: Path) -> None:
    print_heading("Variables", "Kind", "Algorithm", "Overrun of one second")
    for size, kind in [(100, "discrete"), (2000, "discrete"), (1000, "Gaussian")]:
        data = _table(size, 2000, kind)
        for algorithm in (
            "auto",
            "minobs",
            "asobs",
            "obs",
            "ilp",
            "cpbayes",
            "ges",
            "sa",
            "pc",
            "gs",
        ):
            clock = Clock()
            dagsmith.learn(data, algorithm=algorithm, time_limit=1)
            print_row(size, kind, algorithm, f"{clock.seconds - 1:.2f} s")


def start_up(folder: Path) -> None:
    polars.DataFrame(_table(8, 500, "Gaussian")).write_csv(folder / "gaussian.csv")
    polars.DataFrame(_table(60, 500, "discrete")).write_csv(folder / "wider.csv")
    print_heading("Command", "First run ever", "Median of 5 later runs")
    for path in (None, ASIA, folder / "gaussian.csv", folder / "wider.csv"):
        arguments = ["learn", path] if path else ["--help"]
        cache = tempfile.mkdtemp(dir=folder)
        first, *later = (command(*arguments, DAGSMITH_CACHE_DIR=cache).seconds for _ in range(6))
        label = f"learn {path.name}" if path else "--help"
        print_row(f"`{label}`", f"{first:.2f} s", f"{statistics.median(later):.2f} s")


def _table(size: int, rows: int, kind: str) -> dict[str, np.ndarray]:
    columns, arcs = sample_network(size, rows)
    if kind == "discrete":
        return columns
    generator = np.random.default_rng(0)
    values = {name: generator.normal(size=rows) for name in columns}
    for parent, child in arcs:
        values[child] += generator.choice([-1, 1]) * generator.uniform(0.3, 1) * values[parent]
    return values


def main() -> None:
    parts = {part.__name__.replace("_", "-"): part for part in (wide, threads, deadlines, start_up)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    with tempfile.TemporaryDirectory() as folder:
        for name in parser.parse_args().parts:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
