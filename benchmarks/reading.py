"""Reading and typing generated CSV files of 100 columns, each in a process of its own."""

import argparse
import multiprocessing
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.measure import command, print_heading, print_row

COLUMNS = 100
KINDS = ("text", "codes", "floats", "mixed", "quoted")
_ROWS_AT_ONCE = 50_000
_WORDS = pl.Series(["none", "low", "medium", "high"])


def column(kind: str, position: int, rows: int, generator: np.random.Generator) -> pl.Series:
    """`mixed` is the first three kinds in turn, with 5% blanks; `quoted` is that as R writes it."""
    if kind == "floats":
        return pl.Series(generator.normal(size=rows).round(6))
    if kind in ("text", "codes"):
        codes = generator.integers(len(_WORDS), size=rows)
        return _WORDS.gather(codes) if kind == "text" else pl.Series(codes)
    blanks = np.flatnonzero(generator.random(rows) < 0.05)
    return column(KINDS[position % 3], position, rows, generator).scatter(blanks, None)


def write_table(path: Path, kind: str, rows: int) -> None:
    generator = np.random.default_rng(0)
    style = {"quote_style": "non_numeric", "null_value": "NA"} if kind == "quoted" else {}
    with path.open("wb") as file:
        for start in range(0, rows, _ROWS_AT_ONCE):
            count = min(_ROWS_AT_ONCE, rows - start)
            columns = {f"x{at}": column(kind, at, count, generator) for at in range(COLUMNS)}
            pl.DataFrame(columns).write_csv(file, include_header=not start, **style)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    options = parser.parse_args()
    print_heading("Cells", "File", "`describe`, whole process", "Peak memory")
    # A child's peak memory counts that of its parent, so the writing happens elsewhere.
    writer = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
    with writer, tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for kind in options.kinds:
            writer.submit(write_table, path, kind, options.rows).result()
            finished = command("describe", path, "--json")
            assert finished.result["rows"] == options.rows
            size = f"{path.stat().st_size / 1e6:,.0f} MB"
            print_row(kind, size, f"{finished.seconds:.1f} s", f"{finished.gigabytes:.2f} GB")


if __name__ == "__main__":
    main()
