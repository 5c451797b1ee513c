"""Draw rows from a network."""

from argparse import SUPPRESS, ArgumentParser, Namespace

import dagsmith
from dagsmith.cli import options as shared
from dagsmith.cli import rows
from dagsmith.cli.terminal import working


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("network", metavar="NETWORK", help="a fitted network")
    add("-n", "--rows", type=int, default=1000, metavar="N", help="how many (default: 1,000)")
    add("--seed", type=int, default=SUPPRESS, metavar="N", help="of the draws (default: 0)")
    rows.add_output(parser)
    shared.add_evidence_options(parser)


def run(options: Namespace) -> int:
    shared.check_outputs(options, dagsmith.Table)
    network = dagsmith.read_network(options.network)
    with working("sampling"):
        table = network.sample(**shared.keywords(options))
    rows.deliver_rows(table.to_polars(), options, {})
    return 0
