"""Compare algorithms, scores and graphs by cross-validation."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from dataclasses import asdict

import dagsmith
from dagsmith.cli import options as shared
from dagsmith.cli.table_options import add_table_options
from dagsmith.cli.terminal import say_notes, working
lazy from dagsmith.formats.versioned_json import spell_fields
lazy from dagsmith.views.trust import summarise_validation

_LISTS = {
    "--algorithm": ("NAME", "as for learn (default: anneal); each is paired with each score"),
    "--graph": ("GRAPH", "a fixed graph, which each fold only fits"),
    "--target": ("NAME", "a node to predict from all the others"),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="DATA", help="a table")
    add = parser.add_argument_group("comparison", argument_default=SUPPRESS).add_argument
    for flag, (metavar, meaning) in _LISTS.items():
        add(flag, action="append", metavar=metavar, help=f"{meaning}; repeatable")
    add("--folds", type=int, metavar="K", help="how many (default: 10)")
    shared.add_run_options(parser, has_deadline=False)
    shared.add_cluster_option(parser)
    shared.add_score_options(parser, is_repeatable=True)
    shared.add_incomplete_option(parser)
    shared.add_test_options(parser)
    shared.add_knowledge_options(parser)
    add_table_options(parser)


def run(options: Namespace) -> int:
    with working("reading") as show:
        found = dagsmith.validate(
            options.input,
            graph=getattr(options, "graph", None),
            progress=lambda done: show(f"{done:,} networks tested"),
            **shared.keywords(options),
        )
    say_notes(found.notes)
    print(spell_fields(asdict(found)) if options.json else summarise_validation(found))
    return 0
