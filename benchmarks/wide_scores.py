"""Order search from score files, beside the original MINOBS."""

import argparse
import re
import statistics
import subprocess
import tempfile
from pathlib import Path

import dagsmith
from benchmarks.measure import print_heading, print_row, race, unzipped

# MINOBS's recorded score on each file, and the seconds that it is given here.
RECORDED = {
    "plants": (-48_404.9, 97),
    "accidents": (-73_173.2, 105),
    "tmovie": (-33_457.0, 262),
    "cwebkb": (-132_017.0, 285),
    "bbc": (-83_428.5, 245),
}


def run_minobs(program: Path, scores: Path, seconds: float) -> tuple[float, float]:
    """Its best score, and the seconds of search after which it first had that score."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "log"
        arguments = [program, unzipped(scores, Path(folder)), str(seconds), "1", log]
        subprocess.run(arguments, check=True, stdout=subprocess.DEVNULL)
        milliseconds, cost = re.findall(r"^(\d+)\t(-?\d+)$", log.read_text(), re.MULTILINE)[-1]
    return -int(cost) / 1e6, int(milliseconds) / 1e3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds NAME.jkl.gz")
    parser.add_argument("--minobs", type=Path, required=True, help="the MINOBS program")
    parser.add_argument("--only", nargs="+", default=list(RECORDED), choices=RECORDED)
    options = parser.parse_args()

    print_heading(
        "File", "MINOBS", "Target", "`auto`, median of 10 seeds", "`auto`, 9th of 10", "Ratio",
        "Our `minobs`, median of 3", "Ratio",
    )  # fmt: skip
    for name in options.only:
        recorded, allowed = RECORDED[name]
        path = options.folder / f"{name}.jkl.gz"
        score, seconds = run_minobs(options.minobs, path, allowed)
        table, target = dagsmith.read_scores(path), max(score, recorded)
        # MINOBS truncates each local score to a millionth.
        slack = 1e-6 * len(table.names)
        auto = sorted(race(table, target - slack, seed=seed, time_limit=20) for seed in range(10))
        ours = statistics.median(
            race(table, score - slack, algorithm="minobs", seed=seed, time_limit=allowed / 4)
            for seed in range(3)
        )
        print_row(
            name, f"{score:,.1f} at {seconds:.0f} s", f"{target:,.1f}",
            f"{statistics.median(auto):.2f} s", f"{auto[8]:.2f} s", f"{seconds / auto[8]:.0f}",
            f"{ours:.1f} s", f"{seconds / ours:.0f}",
        )  # fmt: skip


if __name__ == "__main__":
    main()
