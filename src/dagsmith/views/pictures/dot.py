"""A scene in Graphviz's DOT language."""

from collections.abc import Mapping

from dagsmith.views.pictures import colours, quoting
from dagsmith.views.pictures.bars import spell_posterior
from dagsmith.views.pictures.legend import spell_legend
from dagsmith.views.pictures.scene import Link, Scene

Attributes = dict[str, str | float]

_STYLE = (
    'graph [pad=0.25, nodesep=0.35, ranksep=0.45, fontname="Helvetica", fontsize=10, '
    f'fontcolor="{colours.MUTED}", outputorder=edgesfirst]',
    f'node [shape=box, style="rounded,filled", fillcolor="{colours.PALE_BLUE}", '
    f'color="{colours.BLUE}", fontname="Helvetica", fontsize=12, fontcolor="{colours.INK}", '
    'height=0.4, margin="0.16,0.06"]',
    f'edge [color="{colours.SLATE}", penwidth=1.2, arrowsize=0.8, fontname="Helvetica", '
    "fontsize=9]",
)
# More numbers than this hide the arcs, and each slows the layout as much as a node does.
_MOST_NUMBERED_ARCS = 150
# Between fixed places, bending arcs round the boxes is slow for more than this.
_MOST_ROUTED_ARCS = 150
_POINTS_PER_INCH = 72


def spell(scene: Scene, ids: Mapping[str, str] | None = None, has_keys: bool = True) -> str:
    """Nodes go by name unless given `ids`."""
    ids = ids or {node: quoting.identifier(node) for node in scene.nodes}
    statements = [*_STYLE]
    if legend := spell_legend(scene, has_keys):
        statements.append(f"label={legend}")
    if scene.placement:
        is_routed = not scene.dot_size and len(scene.links) <= _MOST_ROUTED_ARCS
        statements += ["layout=nop2", f"splines={'spline' if is_routed else 'line'}"]
    statements += [ids[node] + _listed(_node(scene, node)) for node in scene.nodes]
    for link in scene.links:
        statements.append(f"{ids[link.tail]} -> {ids[link.head]}{_listed(_link(scene, link))}")
    return "digraph network {\n" + "".join(f"  {each};\n" for each in statements) + "}\n"


def _node(scene: Scene, node: str) -> Attributes:
    marks: Attributes = {"label": quoting.label(node)}
    if scene.dot_size:
        marks = {"shape": "point", "width": scene.dot_size / _POINTS_PER_INCH, "penwidth": 0.4}
        marks["color"] = colours.MUTED
    elif scene.answer:
        marks["label"] = spell_posterior(node, scene.answer, node in scene.continuous)
        marks["margin"] = "0.1,0.06"
    if node in scene.focus:
        marks |= {"penwidth": 2.6, "color": colours.INK}
    if scene.answer and node in scene.answer.given:
        marks |= {"penwidth": 2, "color": colours.GIVEN, "fillcolor": colours.PALE_GIVEN}
    if scene.answer and node in scene.answer.do:
        marks |= {"penwidth": 2, "color": colours.FORCED, "fillcolor": colours.PALE_FORCED}
    if scene.scale and node in scene.values:
        value = scene.values[node]
        marks |= {"fillcolor": scene.scale.fill(value), "fontcolor": scene.scale.ink(value)}
    if scene.placement:
        marks["pos"] = "{:.2f},{:.2f}".format(*scene.placement.centres[node])
    return marks


def _link(scene: Scene, link: Link) -> Attributes:
    marks: Attributes = {}
    colour, width = colours.SLATE, 1.2
    if link.is_open:
        marks |= {"style": "dashed", "arrowhead": "empty"}
        colour = colours.OPEN
    if not link.is_directed:
        marks["dir"] = "none"
    if link.change:
        colour, width = colours.CHANGES[link.change], 1.2 if link.change == "shared" else 2.0
    if link.strength is not None:
        width = 0.4 + 2.2 * link.strength
        if len(scene.links) <= _MOST_NUMBERED_ARCS and not scene.dot_size:
            marks["label"] = f'" {link.strength:.2f}"'
    if link.change == "missing" or link.is_cut:
        marks["style"] = "dotted"
        colour = colours.CHANGES["shared"] if link.is_cut else colour
    if scene.dot_size:  # Arcs cross everywhere on a map, so they are fine and translucent.
        marks["arrowsize"] = 0.35
        colour, width = f"{colour}90", width / 2
    return marks | {"color": colour, "penwidth": width}


def _listed(marks: Attributes) -> str:
    """Labels come quoted, since the way to quote them depends on their kind."""

    def spelt(key: str, value: str | float) -> str:
        if key == "label":
            return f"label={value}"
        return f'{key}="{value}"' if isinstance(value, str) else f"{key}={value:.3f}"

    return f" [{', '.join(spelt(*each) for each in marks.items())}]"
