"""Proofs from score files and from data, beside GOBNILP and A*."""

import argparse
import csv
import math
import statistics
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

import dagsmith
from benchmarks import peers
from benchmarks.measure import print_heading, print_row, seconds_to_reach, shuffled_codes
from dagsmith.runtime.clock import Clock

OURS = ("auto", "ilp", "astar", "cpbayes")


def instances(options: Namespace, *proofs: str) -> Iterator[dict[str, str]]:
    with options.reference.open() as lines:
        for row in csv.DictReader(lines):
            if row["proof"] in proofs and (not options.only or row["instance"] in options.only):
                yield row


def table_of(options: Namespace, row: dict[str, str]) -> dagsmith.ScoreTable:
    return dagsmith.read_scores(options.folder / f"scores/{row['instance']}.jkl.gz")


def codes_of(options: Namespace, row: dict[str, str]):
    [path] = options.folder.glob(f"[ub][ci]*/{row['instance'].removesuffix('_BIC')}.csv.gz")
    return shuffled_codes(path)


def spell(seconds: float) -> str:
    return "no proof" if seconds == math.inf else f"{seconds:.3g}"


def to_proof(source, limit: float, **options) -> float:
    result = dagsmith.learn(source, threads=1, time_limit=limit, **options)
    return result.seconds if result.status == "optimal" else math.inf


def files(options: Namespace) -> None:
    """The files that a peer has proved. A peer is run only where it did."""
    print_heading("File", "GOBNILP", "A*", *(f"`{name}`" for name in OURS))
    ratios: dict[str, list[float]] = {"auto": [], "ilp": []}
    for row in instances(options, "gobnilp", "astar"):
        table = table_of(options, row)
        gobnilp, astar = (
            run(program, table, 60).seconds if row[key][:1].isdigit() and float(row[key]) < 60
            else math.inf
            for run, program, key in [
                (peers.gobnilp_proof, options.gobnilp, "gobnilp_seconds"),
                (peers.astar_proof, options.astar, "astar_seconds"),
            ]
        )  # fmt: skip
        ours = {
            name: to_proof(table, 2 + 8 * (name in ratios and gobnilp < math.inf), algorithm=name)
            for name in OURS
        }
        theirs = (spell(each) * (each < math.inf) for each in (gobnilp, astar))
        print_row(row["instance"], *theirs, *map(spell, ours.values()))
        ratios["auto"].append(min(gobnilp, astar) / ours["auto"])
        if gobnilp < math.inf:
            ratios["ilp"].append(gobnilp / min(ours["ilp"], 10))
    for name, found in ratios.items():
        mean = statistics.geometric_mean(found)
        print(f"{name}: ratio {mean:.1f} in geometric mean, and at least {min(found):.1f}")


def hard(options: Namespace) -> None:
    """The files that neither peer has proved."""
    print_heading("File", "Best known reached at", "Above it by", "Proof or gap", "GOBNILP's gap")
    for row in instances(options, "published", ""):
        table, known = table_of(options, row), float(row["best_known"])
        result = dagsmith.learn(table, threads=1, time_limit=options.seconds)
        ours, theirs = f"proved in {result.seconds:.1f} s", ""
        if result.status != "optimal":
            ours = f"{result.bound - result.score:.1f}"
            theirs = f"{peers.gobnilp_proof(options.gobnilp, table, options.seconds).gap:.1f}"
        reached = seconds_to_reach(result.trace, known - 2e-3)
        print_row(row["instance"], f"{reached:.2f} s", f"{result.score - known:z.2f}", ours, theirs)


def data(options: Namespace) -> None:
    """With BIC: listing the parent sets, and the whole job with no time limit."""
    print_heading("Table", "Parents", "Sets", "GOBNILP's scoring", "Ours", "Ratio", "`learn`")
    for row in instances(options, "gobnilp", "astar", "published"):
        if not (row["max_parents"] and row["instance"].endswith("_BIC")):
            continue
        codes, most = codes_of(options, row), int(row["max_parents"])
        table = dagsmith.read_table(codes, all_discrete=True)
        settings = {"score": "bic", "max_parents": most, "threads": 1}
        clock = Clock()
        count = dagsmith.candidate_sets(table, **settings).count
        ours = clock.seconds
        theirs = peers.gobnilp_scoring(options.gobnilp, codes, most, limit := 1 + 12 * ours)
        result = dagsmith.learn(table, **settings)
        assert count == int(row["parent_sets"]), count
        assert result.status != "optimal" or abs(result.score - float(row["best_known"])) < 2e-3
        above, theirs = "over " * (theirs == math.inf), min(theirs, limit)
        print_row(
            row["instance"], most, f"{count:,}", f"{above}{theirs:.2f} s", f"{ours:.3f} s",
            f"{above}{theirs / ours:.0f}", f"{result.status} in {result.seconds:.2f} s",
        )  # fmt: skip


def kdd(options: Namespace) -> None:
    codes = shuffled_codes(options.folder / "binary/kdd.csv.gz")
    print(f"kdd, BIC, 4 parents: {spell(to_proof(codes, 600, score='bic', max_parents=4))} s")


def pricing(options: Namespace) -> None:
    """100 rows of alarm, with BDeu and 4 parents, as in the paper on GOBNILP."""
    print_heading("Rows", "Sets by pricing", "By enumeration", "Variables in SCIP", "Proof")
    codes = shuffled_codes(options.folder / "uci/alarm1000.csv.gz")
    for first in (0, 100, 200):
        table = dagsmith.read_table(codes[first : first + 100], all_discrete=True)
        settings = {"score": "bdeu", "max_parents": 4, "threads": 1}
        result = dagsmith.learn(table, algorithm="ilp", time_limit=options.seconds, **settings)
        print_row(
            f"{first + 1} to {first + 100}", result.details["parent_sets"],
            dagsmith.candidate_sets(table, **settings).count, result.details["variables"],
            f"{result.status} in {result.seconds:.1f} s",
        )  # fmt: skip


def main() -> None:
    parts = {part.__name__: part for part in (files, hard, data, kdd, pricing)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds scores/, uci/ and binary/")
    parser.add_argument("reference", type=Path, help="a CSV file of the instances")
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--gobnilp", type=Path, help="the GOBNILP program")
    parser.add_argument("--astar", type=Path, help="the A* program of URLearning")
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--only", nargs="+", metavar="INSTANCE")
    options = parser.parse_args()
    # Loading the kernels is start-up, which the peers' figures leave out too.
    codes = shuffled_codes(options.folder / "uci/flag.csv.gz")
    for name in OURS:
        dagsmith.learn(codes, algorithm=name, max_parents=3, time_limit=1)
    for name in options.parts:
        parts[name](options)


if __name__ == "__main__":
    main()
