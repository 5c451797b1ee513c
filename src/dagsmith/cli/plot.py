"""Draw a graph, a result or a network, or write its report."""

from argparse import SUPPRESS, ArgumentParser, Namespace

import dagsmith
from dagsmith.cli import options as shared
from dagsmith.cli.terminal import native_warnings_hidden, say_notes, working
from dagsmith.formats.text import printable
from dagsmith.runtime.errors import InputError
lazy from dagsmith.formats.versioned_json import spell_fields


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "input", metavar="FILE", help="a graph, a network, or the JSON of a result or a bootstrap"
    )
    shared.add_output(parser, "a picture (.svg, .png, .pdf, .dot) or an .html report")
    shared.add_evidence_options(parser)
    add = parser.add_argument_group("picture", argument_default=SUPPRESS).add_argument
    add("--marginals", action="store_true", help="show each node's distribution, as --given does")
    add("--against", metavar="GRAPH", help="mark the differences from this graph")
    add("--around", action="append", metavar="NAME", help="only the nodes near it; repeatable")
    add("--radius", type=int, metavar="N", help="how many arcs away is near (default: 1)")
    add("--coordinates", metavar="FILE", help="place the nodes by a table of node, x, y")
    add("--values", metavar="FILE", help="colour the nodes by a table of node, value")
    add("--progress", action="store_true", help="plot the score and the bound against time")
    add("--title", metavar="TEXT", help="words to go with the picture")


def run(options: Namespace) -> int:
    if not options.output:
        raise InputError("name a file to write, as in: dagsmith plot network.json -o network.svg")
    with working("drawing"):
        picture = dagsmith.plot(options.input, **shared.keywords(options))
    for path in options.output:
        picture.check(path)
    scene = picture.scene
    notes = scene.answer.notes if scene.answer else ()
    say_notes(notes)
    with native_warnings_hidden():
        for path in options.output:
            picture.save(path)
    fields = {
        "outputs": options.output,
        "nodes": scene.nodes,
        "arcs": [(link.tail, link.head) for link in scene.links if link.is_directed],
        "edges": [(link.tail, link.head) for link in scene.links if not link.is_directed],
        "marginals": scene.answer.marginals if scene.answer else None,
        "notes": notes,
    }
    print(spell_fields(fields) if options.json else printable(f"Wrote {', '.join(options.output)}"))
    return 0
