"""Compile everything now, for a container or a cluster."""

import os
from argparse import ArgumentParser, Namespace

import dagsmith
from dagsmith.cli.terminal import working
lazy from dagsmith.formats.text import printable
lazy from dagsmith.formats.versioned_json import spell_fields


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--processes",
        type=int,
        default=os.process_cpu_count() or 1,
        metavar="N",
        help="how many to compile in (default: one for each core)",
    )


def run(options: Namespace) -> int:
    with working("compiling"):
        folder = str(dagsmith.precompile(options.processes))
    print(
        spell_fields({"folder": folder}) if options.json else printable(f"Compiled into {folder}")
    )
    return 0
