"""Fill in the missing cells of a table."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from contextlib import nullcontext

import dagsmith
from dagsmith.cli import options as shared
from dagsmith.cli import rows
from dagsmith.cli.settings import add_algorithm, chosen_algorithm
from dagsmith.cli.table_options import add_table_options
from dagsmith.cli.terminal import say_notes, working
lazy from dagsmith.cli.head_start import head_start


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="DATA", help="a table")
    rows.add_output(parser)
    add = parser.add_argument_group("imputing", argument_default=SUPPRESS).add_argument
    add("--network", metavar="NETWORK", help="a fitted one (default: learnt from the table)")
    add("--draw", action="store_true", help="draw the cells, in place of the best guess for each")
    add_algorithm(parser, default="anneal")
    shared.add_run_options(parser)
    shared.add_score_options(parser)
    shared.add_test_options(parser)
    shared.add_knowledge_options(parser)
    add_table_options(parser)


def run(options: Namespace) -> int:
    shared.check_outputs(options, dagsmith.Table)
    keywords = shared.keywords(options) | {"algorithm": chosen_algorithm(options)}
    network = getattr(options, "network", None)
    with working("imputing"), nullcontext() if network else head_start(options):
        found = dagsmith.impute(options.input, network, **keywords)
    say_notes(found.notes)
    rows.deliver_rows(found.frame, options, {"filled": found.filled, "notes": found.notes})
    return 0
