"""Every command as a whole process, on a tiny table, a usual one and one with ten times the rows.

python -m benchmarks.commands

The first run has an empty cache of its own, and the tiny table.
"""

import contextlib
import tempfile
from pathlib import Path

import polars as pl

from benchmarks.measure import command, print_heading, print_row
from benchmarks.scale import sample_network

SHAPES = {"Tiny": (6, 100), "Usual": (20, 2000), "Rows": (20, 20_000)}
COMMANDS = (
    "describe t.csv",
    "learn t.csv -o g.json",
    "learn holes.csv",
    "score t.csv g.json",
    "test t.csv x0 x1 --given x2",
    "compare g.json g.json",
    "candidates t.csv --max-parents 3 -o s.jkl",
    "enumerate t.csv --best 100 --max-parents 3",
    "posteriors t.csv --max-parents 3",
    "fit t.csv g.json -o n.bif",
    "query n.bif --given x0 0",
    "predict n.bif t.csv --target x0",
    "sample n.bif -n {rows}",
    "impute holes.csv",
    "bootstrap t.csv -n 10",
    "validate t.csv",
    "convert n.bif n.net",
    "plot n.bif -o n.html",
)


def write_tables(size, rows):
    frame = pl.DataFrame(sample_network(size, rows)[0])
    frame.write_csv("t.csv")
    row = pl.int_range(pl.len())
    holed = (pl.when(row % 20 != place).then(name) for place, name in enumerate(frame.columns))
    frame.select(holed).write_csv("holes.csv")


def main():
    print_heading("Command", "First run", *SHAPES, "Peak memory")
    with tempfile.TemporaryDirectory() as root:
        for label, shape in SHAPES.items():
            Path(root, label).mkdir()
            with contextlib.chdir(Path(root, label)):
                write_tables(*shape)
        for line in COMMANDS:
            cache, runs = tempfile.mkdtemp(dir=root), []
            for label in ("Tiny", *SHAPES):
                words = line.format(rows=SHAPES[label][1]).split()
                with contextlib.chdir(Path(root, label)):
                    if runs:
                        command(*words)  # So that nothing is left to compile.
                    runs.append(command(*words, **({} if runs else {"DAGSMITH_CACHE_DIR": cache})))
            memory = f"{max(each.gigabytes for each in runs[1:]):.2f} GB"
            print_row(
                f"`{line.format(rows='N')}`", *(f"{each.seconds:.1f} s" for each in runs), memory
            )


if __name__ == "__main__":
    main()
