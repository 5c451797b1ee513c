"""Places for the nodes of a large graph: a spring layout, snapped to a grid.

The bundled Graphviz removes overlaps only by enlarging the page until the closest pair is apart,
which leaves specks. A grid with a cell for each box keeps the page small.
"""

import math

import numpy as np
lazy import pygraphviz

from dagsmith.runtime.arrays import Floats
from dagsmith.views.pictures.placing import box_size
from dagsmith.views.pictures.scene import Placement, Scene

_CELLS_PER_NODE, _ASPECT = 3.5, 1.4
_GAPS = (14, 26)


def arrange_by_springs(scene: Scene) -> Placement:
    points = _spring_layout(scene)
    cell = np.max([box_size(scene, node) for node in scene.nodes], axis=0) + _GAPS
    height = math.sqrt(_CELLS_PER_NODE * len(points) * cell.prod() / _ASPECT)
    page = np.array([_ASPECT * height, height])
    wanted = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1.0) * page
    across, down = np.meshgrid(*(np.arange(0, page[axis], cell[axis]) for axis in (0, 1)))
    # Rows are staggered like bricks, so that fewer arcs run through a column of boxes.
    across[::2] += cell[0] / 2
    free = (across + 1j * down).ravel()
    centres = {}
    for number in np.argsort(np.linalg.norm(wanted - wanted.mean(axis=0), axis=1), stable=True):
        nearest = np.abs(free - complex(*wanted[number])).argmin()
        centres[scene.nodes[number]] = (float(free[nearest].real), float(free[nearest].imag))
        free[nearest] = np.inf
    return Placement(centres)


def _spring_layout(scene: Scene) -> Floats:
    numbers = {node: number for number, node in enumerate(scene.nodes)}
    skeleton = pygraphviz.AGraph(overlap="true", splines="none")
    skeleton.node_attr["shape"] = "point"
    skeleton.add_nodes_from(numbers.values())
    skeleton.add_edges_from((numbers[link.tail], numbers[link.head]) for link in scene.links)
    skeleton.layout("sfdp")
    places = (skeleton.get_node(number).attr["pos"] for number in numbers.values())
    return np.array([place.split(",") for place in places], float)
