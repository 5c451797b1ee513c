"""Measure the strength and direction of each arc, by learning from resampled rows."""

from argparse import SUPPRESS, ArgumentParser, Namespace

import dagsmith
from dagsmith.cli import options as shared
from dagsmith.cli.settings import add_algorithm, chosen_algorithm
from dagsmith.cli.table_options import add_table_options
from dagsmith.cli.terminal import deliver, exit_code, working
lazy from dagsmith.cli.head_start import head_start
lazy from dagsmith.formats import graph_json
lazy from dagsmith.views.trust import summarise_strengths


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="DATA", help="a table")
    shared.add_output(parser, "the averaged network in any format of learn")
    add = parser.add_argument_group("bootstrap", argument_default=SUPPRESS).add_argument
    add("-n", "--replicates", type=int, metavar="N", help="how many (default: 200)")
    add(
        "--threshold",
        type=float,
        metavar="P",
        help="the strength above which an arc is kept (default: estimated)",
    )
    add_algorithm(parser, default="anneal")
    shared.add_run_options(parser)
    shared.add_cluster_option(parser)
    shared.add_score_options(parser)
    shared.add_incomplete_option(parser)
    shared.add_test_options(parser)
    shared.add_knowledge_options(parser)
    add_table_options(parser)


def run(options: Namespace) -> int:
    shared.check_outputs(options, dagsmith.Strengths)
    keywords = shared.keywords(options) | {"algorithm": chosen_algorithm(options)}
    with working("reading") as show, head_start(options):
        found = dagsmith.bootstrap(
            options.input,
            threshold=getattr(options, "threshold", None),
            progress=lambda done: show(f"{done:,} replicates; Ctrl-C averages them and stops"),
            **keywords,
        )
    deliver(found, options, graph_json.spell, summarise_strengths)
    return exit_code(found.status)
