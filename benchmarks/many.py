"""Listing the good networks, and exact posteriors."""

import argparse
import math
import tempfile
from pathlib import Path

import dagsmith
from benchmarks.measure import print_heading, print_row, shuffled_codes
from dagsmith.runtime.clock import Clock

LISTS = [
    ("uci/wine", {"within": 3, "mec": True}),
    ("uci/wine", {"within": 20, "mec": True}),
    ("uci/wine", {"best": 1_000_000}),
    ("uci/zoo", {"best": 1_000_000}),
    ("binary/nltcs", {"best": 1_000_000}),
    ("uci/hepatitis", {"best": 1_000_000}),
    ("uci/alarm1000", {"best": 100, "mec": True}),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds uci/ and binary/")
    folder = parser.parse_args().folder
    tables = {
        name: dagsmith.read_table(shuffled_codes(folder / f"{name}.csv.gz"), all_discrete=True)
        for name, _ in LISTS
    }
    dagsmith.enumerate_networks(tables["uci/zoo"], best=2)  # Loading the code is start-up.
    print_heading(
        "Table", "Variables", "Request", "DAGs", "Entries", "Complete", "Whole call",
        "DAGs a second", "Writing JSON",
    )  # fmt: skip
    for name, request in LISTS:
        clock = Clock()
        found = dagsmith.enumerate_networks(tables[name], score="bic", threads=1, **request)
        seconds = clock.seconds
        with tempfile.TemporaryDirectory() as scratch:
            dagsmith.write(found, Path(scratch) / "list.json")
        print_row(
            Path(name).name, len(found.nodes), ", ".join(f"{k}={v}" for k, v in request.items()),
            f"{found.dags:,}", f"{len(found):,}", found.complete, f"{seconds:.2f} s",
            f"{math.floor(found.dags / seconds):,}", f"{clock.seconds - seconds:.1f} s",
        )  # fmt: skip
    print_heading("Table", "Variables", "Exact posteriors")
    for name in ("uci/wine", "binary/nltcs", "uci/hepatitis"):
        clock = Clock()
        nodes = dagsmith.arc_posteriors(tables[name], score="bic", threads=1).nodes
        print_row(Path(name).name, len(nodes), f"{clock.seconds:.1f} s")


if __name__ == "__main__":
    main()
