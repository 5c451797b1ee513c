"""The options of the commands that sum many networks up in one."""

from argparse import ArgumentParser, Namespace
from typing import Any

import dagsmith
from dagsmith.cli.options import input_files
from dagsmith.cli.terminal import native_warnings_hidden
lazy from dagsmith.api.output import check_outputs
lazy from dagsmith.graph.averaging import Consensus, check_threshold


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("consensus").add_argument
    add(
        "--consensus",
        action="append",
        default=[],
        metavar="FILE",
        help="write the consensus graph; pictures show each arc's probability",
    )
    add("--threshold", type=float, default=0.5, metavar="P", help="for an adjacency (default: 0.5)")


def check(options: Namespace) -> None:
    check_threshold(options.threshold)
    check_outputs(options.consensus, Consensus, input_files(options))


def write(summary: Any, options: Namespace) -> None:
    with native_warnings_hidden():
        for path in options.consensus:
            dagsmith.write(summary, path)
