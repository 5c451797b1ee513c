"""Test whether two columns are independent given others."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from dataclasses import asdict

import dagsmith
from dagsmith.cli import options as shared
from dagsmith.cli.table_options import add_table_options
from dagsmith.cli.terminal import say_notes, working
lazy from dagsmith.formats.versioned_json import spell_fields
lazy from dagsmith.views.figures import summarise_verdict


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="DATA", help="a table")
    add("x", metavar="X", help="a column")
    add("y", metavar="Y", help="another")
    add("--given", action="append", default=SUPPRESS, metavar="Z", help="a third; repeatable")
    add("--iss", type=float, default=SUPPRESS, metavar="X", help="of BDeu, for bayes-factor")
    shared.add_test_options(parser)
    shared.add_discretising_options(parser)
    add_table_options(parser)


def run(options: Namespace) -> int:
    with working("testing"):
        verdict = dagsmith.independence_test(options.input, **shared.keywords(options))
    say_notes(verdict.notes)
    print(spell_fields(asdict(verdict)) if options.json else summarise_verdict(verdict))
    return 0
