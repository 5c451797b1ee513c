"""Find a network."""

from argparse import SUPPRESS, ArgumentParser, Namespace

import dagsmith
from dagsmith.cli import options as shared
from dagsmith.cli.settings import add_settings, chosen_algorithm
from dagsmith.cli.terminal import exit_code, native_warnings_hidden, say_notes, working
from dagsmith.runtime.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "input", metavar="INPUT", help="a table, or local scores (.jkl, .scores, .pss)"
    )
    parser.add_argument(
        "-o",
        "--output",
        action="append",
        default=[],
        metavar="FILE",
        help="write .json, .csv, .dot, .svg, .png, .pdf or .txt (a model string); repeatable",
    )
    add = parser.add_argument_group("search").add_argument
    add(
        "--algorithm",
        default="auto",
        metavar="NAME",
        help="auto (the default); over orders: anneal, minobs, asobs, obs; exact: dp, astar, "
        "cpbayes, ilp; greedy: hc, tabu, sa, ges, chow-liu, k2, order; by tests: pc, gs, iamb, "
        "inter-iamb, mmpc, hiton-pc; both: mmhc, rsmax2, hybrid",
    )
    add("--oracle", default=SUPPRESS, metavar="GRAPH", help="answer tests by d-separation in it")
    add("--start", default=SUPPRESS, metavar="GRAPH", help="a graph to improve on")
    add(
        "--knowledge-cost",
        action="store_true",
        default=SUPPRESS,
        help="also search without the knowledge, and report the difference",
    )
    add_settings(parser)
    shared.add_run_options(parser)
    shared.add_memory_option(parser)
    shared.add_score_options(parser)
    shared.add_test_options(parser)
    shared.add_knowledge_options(parser)
    shared.add_table_options(parser)


def run(options: Namespace) -> int:
    from dagsmith.api.output import check_outputs
    from dagsmith.formats import graph_json
    from dagsmith.views.summary import spell_progress

    check_outputs(options.output, dagsmith.Result, shared.input_files(options))
    keywords = shared.keywords(options) | {"algorithm": chosen_algorithm(options)}
    if "oracle" in options:
        if "test" in options:
            raise InputError("--oracle stands in for --test; give one of them")
        keywords["test"] = dagsmith.Oracle(dagsmith.read_graph(options.oracle))
    with working("reading") as show:
        result = dagsmith.learn(
            options.input,
            callback=lambda best: show(f"{spell_progress(best)}; Ctrl-C keeps it and stops"),
            **keywords,
        )
    say_notes(result.notes)
    # Files come before a pipe that may close, and the result is shown even if a file fails.
    try:
        with native_warnings_hidden():
            for path in options.output:
                dagsmith.write(result, path)
    finally:
        print(graph_json.spell(result) if options.json else dagsmith.summarise(result))
    return exit_code(result.status)
