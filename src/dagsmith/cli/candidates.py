"""Write the scores of the parent sets worth searching over."""

import threading
from argparse import SUPPRESS, ArgumentParser, Namespace

import dagsmith
from dagsmith.cli import options as shared
from dagsmith.cli.table_options import add_table_options
from dagsmith.cli.terminal import exit_code, say, say_notes, working
lazy from dagsmith.formats.output import check_output
lazy from dagsmith.formats.scores import SCORE_WRITERS
lazy from dagsmith.formats.versioned_json import spell_fields
lazy from dagsmith.views.summary import summarise_candidates

_PATIENCE_SECONDS = 20.0  # Longer than a first compilation.
_ADVICE = (
    "note: still listing every parent set, which a wide table may never finish. Ctrl-C writes "
    "the sets found so far; --max-parents, --budget and --time-limit each bound the work"
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="DATA", help="a table")
    parser.add_argument(
        "-o",
        "--output",
        action="append",
        required=True,
        metavar="FILE",
        help="write .jkl, .scores or .pss; repeatable",
    )
    parser.add_argument(
        "--budget",
        type=int,
        default=SUPPRESS,
        metavar="N",
        help="keep about N good sets for each variable (default: all that no subset beats)",
    )
    shared.add_run_options(parser)
    shared.add_cluster_option(parser)
    shared.add_score_options(parser)
    shared.add_knowledge_options(parser)
    add_table_options(parser)


def run(options: Namespace) -> int:
    for path in options.output:
        check_output(path, SCORE_WRITERS, shared.input_files(options))
    advice = threading.Timer(_PATIENCE_SECONDS, say, [_ADVICE])
    if "budget" not in options and "time_limit" not in options:
        advice.start()
    try:
        with working("scoring parent sets; Ctrl-C keeps those found and stops"):
            table = dagsmith.candidate_sets(options.input, **shared.keywords(options))
    finally:
        advice.cancel()
    say_notes(table.notes)
    for path in options.output:
        dagsmith.write(table, path)
    fields = {
        name: getattr(table, name)
        for name in ("count", "complete", "max_parents", "score_name", "status", "notes")
    }
    print(spell_fields(fields) if options.json else summarise_candidates(table))
    return exit_code(table.status)
