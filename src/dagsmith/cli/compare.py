"""Measure how far a graph is from a reference."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

import dagsmith
from dagsmith.cli.terminal import working
lazy from dagsmith.formats.versioned_json import spell_fields
lazy from dagsmith.views.figures import summarise_comparison


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("learnt", metavar="GRAPH", help="a graph file or a model string")
    parser.add_argument("truth", metavar="REFERENCE", help="the graph that counts as true")


def run(options: Namespace) -> int:
    with working("comparing"):
        found = dagsmith.compare(options.learnt, options.truth)
    print(spell_fields(asdict(found)) if options.json else summarise_comparison(found))
    return 0
