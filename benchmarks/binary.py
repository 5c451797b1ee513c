"""From a file of binary data to a network, by the command line, against the best known scores."""

import argparse
import math
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.measure import command, print_heading, print_row, seconds_to_reach, shuffled_codes

# BIC with at most 6 parents.
BEST_KNOWN = {
    "kdd": -48_965.9,
    "plants": -48_404.9,
    "bnetflix": -174_753.7,
    "accidents": -73_171.0,
    "dna": -96_664.2,
    "kosarek": -75_352.3,
    "msweb": -51_576.7,
    "tmovie": -33_417.8,
    "cwebkb": -131_930.7,
    "bbc": -83_344.2,
    "ad": -15_178.0,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds NAME.csv.gz")
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--only", nargs="+", default=list(BEST_KNOWN), choices=BEST_KNOWN)
    options = parser.parse_args()

    print_heading(
        "Table", "Variables", "Best known", "Within 0.05% at", "Reached at",
        f"Score in {options.seconds:g} s", "Peak memory",
    )  # fmt: skip
    for name in options.only:
        codes, known = shuffled_codes(options.folder / f"{name}.csv.gz"), BEST_KNOWN[name]
        rows, variables = codes.shape
        # The known scores charge a constant column one parameter, where dagsmith charges none.
        uncharged = int((np.ptp(codes, axis=0) == 0).sum()) * math.log(rows) / 2
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / f"{name}.csv"
            np.savetxt(path, codes, "%d", ",")
            finished = command(
                "learn", path, "--no-header", "--score", "bic", "--max-parents", 6,
                "--threads", 1, "--time-limit", options.seconds, "--json",
            )  # fmt: skip
        near, reached = (
            seconds_to_reach(finished.result["trace"], known * factor + uncharged)
            for factor in (1.0005, 1)
        )
        print_row(
            name, f"{variables:,}", f"{known:,.1f}", f"{near:.2f} s", f"{reached:.2f} s",
            f"{finished.result['score'] - uncharged:,.1f}", f"{finished.gigabytes:.2f} GB",
        )  # fmt: skip


if __name__ == "__main__":
    main()
