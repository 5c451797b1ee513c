"""Give the exact probability of each arc, over all networks."""

from argparse import ArgumentParser, Namespace

import dagsmith
from dagsmith.cli import consensus
from dagsmith.cli import options as shared
from dagsmith.cli.table_options import add_table_options
from dagsmith.cli.terminal import say_notes, working
lazy from dagsmith.formats.networks_json import consensus_fields, probability_fields
lazy from dagsmith.formats.versioned_json import spell_fields
lazy from dagsmith.views.averages import summarise_probabilities


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", help="a table, or local scores")
    consensus.add_arguments(parser)
    shared.add_run_options(parser, is_random=False)
    shared.add_memory_option(parser)
    shared.add_score_options(parser)
    shared.add_knowledge_options(parser)
    add_table_options(parser)


def run(options: Namespace) -> int:
    consensus.check(options)
    with working("summing over all networks"):
        found = dagsmith.arc_posteriors(options.input, **shared.keywords(options))
    say_notes(found.notes)
    summary = found.consensus(options.threshold)
    fields = probability_fields(found) | {"consensus": consensus_fields(summary)}
    try:
        consensus.write(summary, options)
    finally:
        print(spell_fields(fields) if options.json else summarise_probabilities(found, summary))
    return 0
