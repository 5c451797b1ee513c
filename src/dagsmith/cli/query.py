"""Ask a network for posteriors."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from typing import Any

import dagsmith
from dagsmith.cli import options as shared
from dagsmith.cli.terminal import say_notes, working
from dagsmith.runtime.errors import InputError
lazy from dagsmith.formats.versioned_json import spell_fields
lazy from dagsmith.views.answers import summarise_answer, summarise_explanation


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("network", metavar="NETWORK", help="a fitted network")
    shared.add_evidence_options(parser)
    add = parser.add_argument_group("question", argument_default=SUPPRESS).add_argument
    add(
        "--target",
        dest="targets",
        action="extend",
        nargs="+",
        metavar="NAME",
        help="repeatable (default: every node)",
    )
    add("--joint", action="store_true", help="give the targets' joint distribution too")
    add(
        "--explain",
        "--mpe",
        action="store_true",
        help="give the most probable explanation, in place of posteriors",
    )
    add("--method", metavar="NAME", help="exact, sampling, or auto (the default)")
    add("--samples", type=int, metavar="N", help="for sampling (default: 200,000)")
    add("--seed", type=int, metavar="N", help="for sampling (default: 0)")


def run(options: Namespace) -> int:
    network, keywords = dagsmith.read_network(options.network), shared.keywords(options)
    fields: dict[str, Any]
    if keywords.pop("explain", False):
        if keywords.keys() - {"given", "do"}:
            raise InputError("--explain covers every node, exactly; it takes only --given and --do")
        with working("explaining"):
            found = network.explain(**keywords)
        fields = vars(found) | {"probability": found.probability}
        print(spell_fields(fields) if options.json else summarise_explanation(found))
        return 0
    with working("querying"):
        answer = network.query(**keywords)
    say_notes(answer.notes)
    fields = vars(answer) | {"evidence_probability": answer.evidence_probability}
    if answer.joint:
        fields["joint"] = [{"states": key, "probability": p} for key, p in answer.joint.items()]
    print(spell_fields(fields) if options.json else summarise_answer(answer))
    return 0
