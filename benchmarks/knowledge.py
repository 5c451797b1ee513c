"""Learning under knowledge that is drawn from a true network."""

import argparse
import random
import statistics
from pathlib import Path

import numpy as np

import dagsmith
from benchmarks.classic import shuffles
from benchmarks.measure import print_heading, print_row, seconds_to_reach
from dagsmith.graph.trails import reach


def true_ancestors(truth: dagsmith.Graph, count: int, seed: int) -> list[tuple[str, str]]:
    pairs = [(one, two) for one in truth.nodes for two in [*reach(truth.children, [one])][1:]]
    return random.Random(seed).sample(pairs, count)


def ancestors(folder: Path) -> None:
    print_heading("Table", "Rows", "Ancestors", "Seed", "All met at", "Ending")
    for name, rows, count in [("alarm", 20_000, 10), ("alarm", 1000, 10), ("andes", 5000, 50)]:
        for seed, (frame, truth) in zip(range(3), shuffles(folder, name), strict=False):
            table = dagsmith.read_table(frame[:rows], all_discrete=True)
            known = true_ancestors(truth, count, seed)
            result = dagsmith.learn(table, score="bic", threads=1, ancestor=known)
            print_row(
                name, f"{rows:,}", count, seed, f"{result.trace[0].seconds:.2f} s",
                f"{result.status} in {result.seconds:.1f} s",
            )  # fmt: skip


def wide(folder: Path) -> None:
    """Statements that a good network obeys, so that the same score can still be reached."""
    print_heading("File", "No knowledge", "Arcs", "Tiers", "Order")
    for name in ("tmovie", "cwebkb", "bbc"):
        table = dagsmith.read_scores(folder / f"wide-scores/{name}.jkl.gz")
        good = dagsmith.learn(table, algorithm="anneal", threads=1)
        order, chance = good.graph.topological_order(), random.Random(0)
        tiered = [node for node in order if chance.random() < 0.5]
        pairs = [
            tuple(order[i] for i in sorted(chance.sample(range(len(order)), 2))) for _ in range(100)
        ]
        kinds = [
            {},
            {
                "require": chance.sample(good.graph.arcs, 50),
                "forbid": [p[::-1] for p in pairs[:50]],
            },
            {"tiers": [each.tolist() for each in np.array_split(tiered, 3)]},
            {"before": pairs},
        ]
        target = good.score * 1.0005
        print_row(name, *(f"{_median_time(table, target, known):.2f} s" for known in kinds))


def _median_time(table: dagsmith.ScoreTable, target: float, known: dict) -> float:
    results = (
        dagsmith.learn(
            table, threads=1, seed=seed, time_limit=10, callback=lambda best: best.score >= target,
            **known,
        )
        for seed in range(1, 4)
    )  # fmt: skip
    return statistics.median(seconds_to_reach(result.trace, target) for result in results)


def main() -> None:
    parts = {part.__name__: part for part in (ancestors, wide)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds simulated/ and wide-scores/")
    parser.add_argument("parts", nargs="+", choices=parts)
    options = parser.parse_args()
    for name in options.parts:
        parts[name](options.folder)


if __name__ == "__main__":
    main()
