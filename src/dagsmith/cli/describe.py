"""Say how a table is read."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

import dagsmith
from dagsmith.cli import options as shared
from dagsmith.cli.table_options import add_table_options
from dagsmith.cli.terminal import say_notes
lazy from dagsmith.formats.versioned_json import spell_fields


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="DATA", help="a table, or - for standard input")
    add_table_options(parser)


def run(options: Namespace) -> int:
    description = dagsmith.describe(options.input, **shared.keywords(options))
    say_notes(description.notes)
    print(spell_fields(asdict(description)) if options.json else description)
    return 0
