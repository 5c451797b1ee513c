"""Score a given graph."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

import dagsmith
from dagsmith.cli import options as shared
from dagsmith.cli.table_options import add_table_options
from dagsmith.cli.terminal import say_notes, working
lazy from dagsmith.formats.versioned_json import spell_fields
lazy from dagsmith.views.summary import summarise_score


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="DATA", help="a table, or local scores")
    parser.add_argument(
        "graph",
        metavar="GRAPH",
        help="JSON with arcs, CSV with the columns from and to, or a model string",
    )
    shared.add_score_options(parser)
    add_table_options(parser)


def run(options: Namespace) -> int:
    with working("scoring"):
        scored = dagsmith.score(options.input, options.graph, **shared.keywords(options))
    say_notes(scored.notes)
    print(spell_fields(asdict(scored)) if options.json else summarise_score(scored))
    return 0
