"""From users' coordinates to places on the page."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from dagsmith.data.wording import quoted
from dagsmith.runtime.arrays import Floats
from dagsmith.runtime.errors import InputError
from dagsmith.views.pictures.bars import LONGEST_STATE, MOST_STATES
from dagsmith.views.pictures.quoting import LONGEST_NAME
from dagsmith.views.pictures.scene import Placement, Point, Scene

_MOST_NAMED_NODES = 100
# In points: the longer side of a drawing with names, and of a map of dots.
_SHORTEST_SIDE, _LONGEST_SIDE, _MAP_SIDE = 240, 2000, 860
_LETTER, _LINE, _GAP = 7.5, 15, 30
_FLATTEST = 0.25


def place(scene: Scene, coordinates: Mapping[str, Sequence[float]]) -> Scene:
    """Nodes keep their names if a page of a sensible size holds them apart, and else are dots."""
    if lacking := [node for node in scene.nodes if node not in coordinates]:
        raise InputError(f"there are no coordinates for {quoted(lacking)}")
    if not scene.nodes:
        return scene
    given = np.array([coordinates[node] for node in scene.nodes], float)
    low, spans = given.min(axis=0), np.ptp(given, axis=0)
    # The axes share one scale, unless that flattens the drawing, as different units would.
    units = np.where(spans > 0, np.minimum(spans.max(), spans / _FLATTEST), 1.0)
    shares = (given - low) / units
    side = _side_for_names(scene, shares)
    if side <= _LONGEST_SIDE:
        return replace(scene, placement=Placement(_centres(scene, shares * side)))
    area = _MAP_SIDE**2 * np.maximum(spans / units, _FLATTEST).prod()
    dot_size = min(max(0.55 * math.sqrt(area / len(given)), 3.0), 16.0)
    ticks = tuple(_ticks(low, spans, units / _MAP_SIDE, dot_size))
    return replace(scene, placement=Placement(_centres(scene, shares * _MAP_SIDE), dot_size, ticks))


def _centres(scene: Scene, points: Floats) -> dict[str, Point]:
    return {node: (x, y) for node, (x, y) in zip(scene.nodes, points.tolist(), strict=True)}


def _side_for_names(scene: Scene, shares: Floats) -> float:
    """The least at which each pair of boxes is apart, along one axis or the other."""
    if len(shares) > _MOST_NAMED_NODES:
        return math.inf
    sizes = np.array([box_size(scene, node) for node in scene.nodes])
    one, other = np.triu_indices(len(shares), 1)
    room = (sizes[one] + sizes[other]) / 2 + _GAP
    with np.errstate(divide="ignore", over="ignore"):
        sides = room / np.abs(shares[one] - shares[other])
    return float(sides.min(axis=1).max(initial=_SHORTEST_SIDE))


def box_size(scene: Scene, node: str) -> Point:
    """Roughly the node's width and height."""
    letters, lines = min(len(node), LONGEST_NAME) + 4, 2
    if scene.answer:
        states = scene.answer[node]
        letters = max(letters + 5, min(max(map(len, states)), LONGEST_STATE) + 16)
        lines += min(len(states), MOST_STATES)
    return _LETTER * max(letters, 8), _LINE * lines


def _ticks(
    low: Floats, spans: Floats, units: Floats, dot_size: float
) -> Iterator[tuple[str, Point]]:
    """Round values of x below the map, and of y to its left."""
    from matplotlib.ticker import MaxNLocator

    for axis, bins in enumerate((10, 6)):
        high = low[axis] + spans[axis]
        for value in MaxNLocator(bins, steps=[1, 2, 3, 5, 10]).tick_values(low[axis], high):
            if spans[axis] and low[axis] <= value <= high:
                along, text = (value - low[axis]) / units[axis], f"{value:.10g}"
                yield (
                    text,
                    (-dot_size - 4 - 3 * len(text), along) if axis else (along, -dot_size - 6),
                )
