"""Graphviz's DOT language."""

import re
from collections.abc import Collection, Mapping

from dagsmith.formats.text import printable
from dagsmith.graph.graph import Graph
from dagsmith.graph.pairs import Pair

_STYLE = (
    'graph [pad=0.25, nodesep=0.35, ranksep=0.45, fontname="Helvetica", fontsize=10, '
    'fontcolor="#5b6675"]',
    'node [shape=box, style="rounded,filled", fillcolor="#e9f1fb", color="#3d6ba5", '
    'fontname="Helvetica", fontsize=12, fontcolor="#14263c", height=0.4, margin="0.16,0.06"]',
    'edge [color="#33465e", penwidth=1.2, arrowsize=0.8, fontname="Helvetica", fontsize=9]',
)
_UNDETERMINED = 'style=dashed, color="#b5651d"'
# The first line holds a space, since an empty line makes Graphviz free memory that it never set.
_LEGEND = r" \nDashed: an equivalent network has the arc reversed"
_WEIGHTED_LEGEND = r" \nNumbers: the probability of an arc either way. Dashed: either way is likely"


def spell(
    graph: Graph,
    undetermined: Collection[Pair] = (),
    ids: Mapping[str, str] | None = None,
    weights: Mapping[Pair, float] | None = None,
) -> str:
    """Arcs between `undetermined` pairs are dashed. Nodes go by name unless given `ids`."""
    ids = ids or {node: _identifier(node) for node in graph.nodes}
    dashed = {frozenset(pair) for pair in undetermined}
    legend = _WEIGHTED_LEGEND if weights else _LEGEND if dashed else None
    statements = [*_STYLE, f'label="{legend}"'] if legend else [*_STYLE]
    statements += [f"{ids[node]} [label={_label(node)}]" for node in graph.nodes]
    for arc in graph.arcs:
        marks = [f"{_UNDETERMINED}, arrowhead=empty"] if frozenset(arc) in dashed else []
        if weights:
            marks.append(f'label=" {weights[arc]:.2f}", penwidth={0.4 + 2.2 * weights[arc]:.2f}')
        style = f" [{', '.join(marks)}]" if marks else ""
        statements.append(f"{ids[arc[0]]} -> {ids[arc[1]]}{style}")
    for one, other in graph.edges:
        statements.append(f"{ids[one]} -> {ids[other]} [{_UNDETERMINED}, dir=none]")
    return "digraph network {\n" + "".join(f"  {each};\n" for each in statements) + "}\n"


def _identifier(name: str) -> str:
    """DOT keeps a backslash as it is, except before a quote or a line break."""
    doubled = re.sub(r'\\+(?=["\n]|\Z)', lambda run: run[0] * 2, name)
    if name.startswith("%"):  # Graphviz keeps such names for itself, and forgets them.
        doubled = " " + doubled
    return _quoted(doubled.replace("\0", r"\0"))


def _label(name: str) -> str:
    """Graphviz expands backslash escapes and character entities in a label."""
    return _quoted(printable(name).replace("\\", "\\\\").replace("&", "&amp;"))


def _quoted(text: str) -> str:
    return '"' + text.replace('"', r"\"") + '"'
