"""Find a network."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from pathlib import Path

import dagsmith
from dagsmith.cli import options as shared
from dagsmith.cli.settings import add_algorithm, chosen_algorithm
from dagsmith.cli.table_options import add_table_options
from dagsmith.cli.terminal import deliver, exit_code, working
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.files import format_suffix
lazy from dagsmith.cli.head_start import head_start
lazy from dagsmith.formats import graph_json
lazy from dagsmith.views.summary import spell_progress


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "input", metavar="INPUT", help="a table, or local scores (.jkl, .scores, .pss)"
    )
    shared.add_output(
        parser, "a graph (.json, .csv), a network (.bif, .net, ...), a picture or an .html report"
    )
    add_algorithm(parser, default="auto")
    add = parser.add_argument_group("search").add_argument
    add("--oracle", default=SUPPRESS, metavar="GRAPH", help="answer tests by d-separation in it")
    add("--start", default=SUPPRESS, metavar="GRAPH", help="a graph to improve on")
    add(
        "--knowledge-cost",
        action="store_true",
        default=SUPPRESS,
        help="also search without the knowledge, and report the difference",
    )
    add("--islands", type=int, metavar="N", help="run so many searches, and recombine them")
    add(
        "--checkpoint",
        action="append",
        default=[],
        metavar="FILE",
        help="keep the best network so far in this graph file, as is done in any .json output",
    )
    shared.add_run_options(parser)
    shared.add_cluster_option(parser)
    shared.add_memory_option(parser)
    shared.add_score_options(parser)
    shared.add_incomplete_option(parser)
    shared.add_test_options(parser)
    shared.add_knowledge_options(parser)
    add_table_options(parser)


def run(options: Namespace) -> int:
    shared.check_outputs(options, dagsmith.Result)
    keywords = shared.keywords(options) | {"algorithm": chosen_algorithm(options)}
    keywords["checkpoint"] += [each for each in options.output if _can_be_rewritten(each)]
    if "oracle" in options:
        if "test" in options:
            raise InputError("--oracle stands in for --test; give one of them")
        keywords["test"] = dagsmith.Oracle(dagsmith.read_graph(options.oracle))
    with working("reading") as show, head_start(options):
        result = dagsmith.learn(
            options.input,
            callback=lambda best: show(f"{spell_progress(best)}; Ctrl-C keeps it and stops"),
            **keywords,
        )
    deliver(result, options, graph_json.spell, dagsmith.summarise)
    return exit_code(result.status)


def _can_be_rewritten(path: str) -> bool:
    """A pipe would get one network after another."""
    return format_suffix(path) == ".json" and (Path(path).is_file() or not Path(path).exists())
