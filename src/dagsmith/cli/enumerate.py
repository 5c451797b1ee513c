"""List the best networks, and average over them."""

import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from typing import Any

import dagsmith
from dagsmith.cli import consensus
from dagsmith.cli import options as shared
from dagsmith.cli.table_options import add_table_options
from dagsmith.cli.terminal import exit_code, say_notes, working
lazy from dagsmith.formats import networks_json
lazy from dagsmith.formats.output import check_output, write_networks
lazy from dagsmith.views import averages


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", help="a table, or local scores")
    parser.add_argument(
        "-o",
        "--output",
        action="append",
        default=[],
        metavar="FILE",
        help="write the list as .json",
    )
    add = parser.add_argument_group("which networks", argument_default=SUPPRESS).add_argument
    add("--best", type=int, metavar="K", help="the K best")
    add("--within", type=float, metavar="BAYES_FACTOR", help="all within it of the optimum")
    add("--ratio", type=float, metavar="RHO", help="all that cost at most RHO times the optimum")
    add("--mec", action="store_true", help="one DAG for each equivalence class")
    add("--max-count", type=int, metavar="N", help="keep at most N DAGs (default: 2,000,000)")
    add(
        "--independences",
        type=int,
        metavar="K",
        help="also list those that hold in any of them, given up to K variables",
    )
    consensus.add_arguments(parser)
    shared.add_run_options(parser)
    shared.add_memory_option(parser)
    shared.add_score_options(parser)
    shared.add_knowledge_options(parser)
    add_table_options(parser)


def run(options: Namespace) -> int:
    for path in options.output:
        check_output(path, {".json": None}, shared.input_files(options))
    consensus.check(options)
    with working("listing networks; Ctrl-C keeps the best and stops"):
        networks = dagsmith.enumerate_networks(options.input, **shared.keywords(options))
    say_notes(networks.notes)
    summary = networks.probabilities.consensus(options.threshold)
    more: dict[str, Any] = {"consensus": networks_json.consensus_fields(summary)}
    parts = [averages.summarise_networks(networks)]
    parts.append(averages.summarise_probabilities(networks.probabilities, summary))
    try:
        consensus.write(summary, options)
        if "independences" in options:
            found = dagsmith.independences(networks, options.independences)
            more["independences"] = [each._asdict() for each in found]
            parts.append(averages.summarise_independences(found))
    finally:
        for path in options.output:
            write_networks(networks, path, more)
        text = networks_json.pieces(networks, more) if options.json else ["\n\n".join(parts), "\n"]
        sys.stdout.writelines(text)
    return exit_code(networks.status)
