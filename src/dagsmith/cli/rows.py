"""Where the commands that make rows put them: in files, or else on standard output as CSV."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from typing import Any

lazy import polars as pl

import dagsmith
from dagsmith.cli import options as shared
from dagsmith.formats.text import printable
lazy from dagsmith.formats.tables import spell_delimited
lazy from dagsmith.formats.versioned_json import spell_fields


def add_output(parser: ArgumentParser) -> None:
    shared.add_output(parser, ".csv, .tsv or .parquet, in place of standard output")


def deliver_rows(frame: Any, options: Namespace, fields: Mapping[str, Any]) -> None:
    """The JSON has the `fields`, and the rows by column unless they went to a file."""
    for path in options.output:
        dagsmith.write(frame, path)
    if options.json:
        columns = {}
        if not options.output:
            floats = pl.col(pl.Float64)
            finite = frame.with_columns(pl.when(floats.is_finite()).then(floats))
            columns = {"columns": finite.to_dict(as_series=False)}
        print(spell_fields({"rows": frame.height, **fields, "outputs": options.output, **columns}))
    elif options.output:
        print(printable(f"Wrote {frame.height:,} rows to {', '.join(options.output)}"))
    elif sys.stdout.isatty():
        for block in spell_delimited(",", frame):
            print(*map(printable, block.decode().split("\n")), sep="\n", end="")
    else:
        sys.stdout.buffer.writelines(spell_delimited(",", frame))
