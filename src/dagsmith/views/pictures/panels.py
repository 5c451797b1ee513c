"""A grid of small plots that share a legend."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dagsmith.formats.text import printable
from dagsmith.views.pictures.colours import FAINT
from dagsmith.views.pictures.figures import figure_of, image_of

_ACROSS = 4
_MARKERS = "osD^v<>PX*"


class Panel(NamedTuple):
    title: str
    series: Mapping[str, Sequence[tuple[float, float]]]


def draw_panels(
    title: str, panels: Sequence[Panel], labels: tuple[str, str], are_curves: bool = False
) -> bytes:
    """A PNG. The x axis is logarithmic, and so is the y axis of curves."""
    across = min(len(panels), _ACROSS)
    down = math.ceil(len(panels) / across)
    names = list(dict.fromkeys(name for panel in panels for name in panel.series))
    with figure_of(max(3.2 * across, 7), 2.6 * down + 1) as figure:
        lines = {}
        for place, panel in enumerate(panels, start=1):
            axes = figure.add_subplot(down, across, place)
            for name, points in panel.series.items():
                number = names.index(name)
                style = {"marker": _MARKERS[number % len(_MARKERS)], "linestyle": "", "alpha": 0.75}
                [lines[name]] = axes.plot(
                    *zip(*points, strict=True),
                    color=f"C{number}",
                    **{"drawstyle": "steps-post"} if are_curves else style,
                )
            axes.set(xscale="log", title=printable(panel.title))
            if are_curves and any(y < math.inf for each in panel.series.values() for _, y in each):
                axes.set_yscale("log")
            for axis in (axes.xaxis, axes.yaxis):
                axis.set_major_formatter("{x:g}")
                axis.set_minor_formatter("")
            axes.grid(color=FAINT, linewidth=0.5)
        figure.suptitle(printable(title))
        figure.supxlabel(labels[0], fontsize=10)
        figure.supylabel(labels[1], fontsize=10)
        shown = [printable(name) for name in lines]
        figure.legend(lines.values(), shown, frameon=False, loc="outside right upper")
        return image_of(figure, "png")
