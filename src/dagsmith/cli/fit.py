"""Estimate the parameters of a graph."""

from argparse import SUPPRESS, ArgumentParser, Namespace

import dagsmith
from dagsmith.cli import options as shared
from dagsmith.cli.table_options import add_table_options
from dagsmith.cli.terminal import deliver
lazy from dagsmith.formats.networks import network_json
lazy from dagsmith.views.answers import summarise_network


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="DATA", help="a table")
    add("graph", metavar="GRAPH", help="a result of learn, or any graph or network file")
    shared.add_output(parser, ".json, .bif, .xmlbif, .net, .xdsl, .uai, .html or a picture")
    add("--method", default=SUPPRESS, metavar="NAME", help="bayes (the default) or mle")
    add(
        "--iss",
        type=float,
        default=SUPPRESS,
        metavar="X",
        help="imaginary rows that bayes spreads over each table (default: 1)",
    )
    shared.add_discretising_options(parser)
    add_table_options(parser)


def run(options: Namespace) -> int:
    shared.check_outputs(options, dagsmith.Network)
    network = dagsmith.fit(options.graph, options.input, **shared.keywords(options))
    deliver(network, options, lambda each: network_json.spell(each).rstrip(), summarise_network)
    return 0
