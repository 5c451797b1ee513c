"""The key to a drawing: only the marks that it uses."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from dagsmith.views.pictures.colours import CHANGES, FORCED, GIVEN, MUTED, OPEN, SLATE, Scale
from dagsmith.views.pictures.quoting import markup
from dagsmith.views.pictures.scene import Scene

SOLID, DASHED, DOTTED, RING = "——", "- - - -", "······", "O"
_CHANGES = {
    "shared": "In both graphs",
    "extra": "Only in this graph",
    "missing": "Only in the other graph",
    "turned": "Directed otherwise in the other graph",
}
_STEPS, _LONGEST_LINE = 20, 140


class Key(NamedTuple):
    meaning: str
    mark: str = ""
    colour: str = MUTED


def keys(scene: Scene) -> Iterator[Key]:
    changes = Counter(str(link.change) for link in scene.links if link.change)
    for change, meaning in _CHANGES.items():
        if count := changes[change]:
            mark = DOTTED if change == "missing" else SOLID
            yield Key(f"{meaning} ({count:,})", mark, CHANGES[change])
    is_weighted = any(link.strength is not None for link in scene.links)
    if is_weighted:
        yield Key("Width: the probability of an arc either way", SOLID, SLATE)
    open_colour = MUTED if changes else OPEN
    if any(link.is_open and link.is_directed for link in scene.links):
        reversible = "An equivalent network has the arc reversed"
        yield Key("Either direction is likely" if is_weighted else reversible, DASHED, open_colour)
    if not all(link.is_directed for link in scene.links):
        yield Key("No arrowhead: the direction is not determined", DASHED, open_colour)
    if any(link.is_cut for link in scene.links):
        yield Key("Cut by the intervention", DOTTED, CHANGES["shared"])
    if scene.dot_size and scene.answer and scene.answer.given:
        yield Key("Observed", RING, GIVEN)
    if scene.dot_size and scene.answer and scene.answer.do:
        yield Key("Set by the intervention", RING, FORCED)
    yield from map(Key, scene.captions)


def spell_legend(scene: Scene, has_keys: bool) -> str | None:
    """The title, the colour bar and the keys, as an HTML-like label of Graphviz."""
    cells = []
    if scene.title:
        cells.append(f'<font point-size="14"><b>{markup(scene.title, _LONGEST_LINE)}</b></font>')
    if scene.scale:
        cells.append(_colour_bar(scene.scale))
    if has_keys and (rows := "".join(map(_row, keys(scene)))):
        cells.append(f'<table border="0" cellspacing="0" cellpadding="1">{rows}</table>')
    if not cells:
        return None
    rows = "".join(f"<tr><td>{cell}</td></tr>" for cell in cells)
    return f'<<table border="0" cellspacing="4"><tr><td height="4"></td></tr>{rows}</table>>'


def _row(key: Key) -> str:
    mark = f'<td align="right"><font color="{key.colour}"><b>{key.mark} </b></font></td>'
    text = markup(key.meaning, _LONGEST_LINE)
    if key.mark:
        return f'<tr>{mark}<td align="left">{text}</td></tr>'
    return f'<tr><td colspan="2">{text}</td></tr>'


def _colour_bar(scale: Scale) -> str:
    values = (step / _STEPS * scale.limit for step in range(-_STEPS, _STEPS + 1))
    swatches = "".join(
        f'<td width="6" height="11" fixedsize="true" bgcolor="{scale.fill(value)}"></td>'
        for value in values
    )
    rows = [
        f'<td align="right">{-scale.limit:.3g}  </td>{swatches}'
        f'<td align="left">  {scale.limit:+.3g}</td>'
    ]
    if scale.meaning:
        rows.append(f'<td colspan="{2 * _STEPS + 3}">{markup(scale.meaning)}</td>')
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f'<table border="0" cellspacing="0" cellpadding="0">{body}</table>'
