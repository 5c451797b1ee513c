"""Rewrite a network, a graph or local scores in another format."""

from argparse import ArgumentParser, Namespace
from typing import Any

import dagsmith
from dagsmith.cli.terminal import native_warnings_hidden, say_notes
from dagsmith.formats.text import printable
from dagsmith.runtime.errors import InputError
lazy from dagsmith.formats.versioned_json import spell_fields


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", help="a network, a graph or a local-score file")
    parser.add_argument("targets", nargs="*", metavar="OUTPUT", help="the same as -o")
    parser.add_argument(
        "-o",
        "--output",
        action="extend",
        nargs="+",
        default=[],
        metavar="FILE",
        help="write these files; the extension picks the format; repeatable",
    )


def run(options: Namespace) -> int:
    outputs = options.targets + options.output
    if not outputs:
        raise InputError("name a file to write, as in: dagsmith convert asia.bif asia.net")
    with native_warnings_hidden():
        content = dagsmith.convert(options.input, outputs)
    notes = getattr(content, "notes", ())
    say_notes(notes)
    fields: dict[str, Any]
    if isinstance(content, dagsmith.ScoreTable):
        fields = {"kind": "scores", "nodes": content.names, "count": content.count}
    else:
        graph = content.graph if isinstance(content, dagsmith.Network) else content
        kind = "graph" if graph is content else "network"
        fields = {"kind": kind, "nodes": graph.nodes, "arcs": graph.arcs, "edges": graph.edges}
    if options.json:
        print(spell_fields(fields | {"outputs": outputs, "notes": notes}))
    else:
        print(printable(f"Wrote the {fields['kind']} to {', '.join(outputs)}"))
    return 0
