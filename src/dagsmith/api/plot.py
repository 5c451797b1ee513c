"""Pictures of graphs, results and networks."""

from collections.abc import Iterable
from dataclasses import replace
from os import PathLike

from dagsmith.api.arguments import GraphLike, as_graph, files_among
from dagsmith.graph.pairs import Name, as_name
from dagsmith.network.evidence import Findings
from dagsmith.runtime.errors import InputError
from dagsmith.views.pictures.colours import Scale
from dagsmith.views.pictures.difference import set_against
from dagsmith.views.pictures.neighbourhood import narrow
from dagsmith.views.pictures.node_numbers import COORDINATES, VALUES, NodeNumbers, numbers_by_node
from dagsmith.views.pictures.picture import Picture
from dagsmith.views.pictures.placing import place
from dagsmith.views.pictures.posteriors import add_posteriors, colour_by_mean
from dagsmith.views.pictures.progress import has_progress
from dagsmith.views.pictures.saved import read_subject
from dagsmith.views.pictures.scene import Scene
from dagsmith.views.pictures.subject import Shown, Subject


def plot(
    item: GraphLike,
    *,
    given: Findings = None,
    do: Findings = None,
    marginals: bool = False,
    against: GraphLike | None = None,
    around: Name | Iterable[Name] | None = None,
    radius: int | None = None,
    coordinates: NodeNumbers | None = None,
    values: NodeNumbers | None = None,
    progress: bool = False,
    title: str | None = None,
) -> Picture:
    """A picture, which draws itself in a notebook and has `save(path)`.

    Args:
        item: A graph, a result, a bootstrap, a consensus, a network, or the file of one.
        given, do: Evidence and interventions, as for `query`. Each node then shows its posterior.
        marginals: Whether to show each node's distribution without any evidence too.
        against: Another graph, from which the differences are marked.
        around: A node or several, to show only the nodes within `radius` arcs; 1 by default.
        coordinates: (x, y) by node, or a table's file with the columns node, x and y.
        values: A number by node, or a file with the columns node and value, to colour nodes by.
        progress: Whether to plot the score and the bound against time, in place of the graph.
        title: Words to go with the picture.
    """
    subject = _as_subject(item)
    files = files_among(item, against, coordinates, values)
    subject = replace(subject, inputs=(*subject.inputs, *getattr(against, "inputs", ()), *files))
    scene = replace(subject.scene, title=None if title is None else str(title))
    has_posteriors = marginals or given is not None or do is not None
    if radius is not None and around is None:
        raise InputError("radius needs around, which names the node at the centre")
    if progress:
        others = (against, around, coordinates, values)
        _check_progress(subject, has_posteriors or any(each is not None for each in others))
        return Picture(subject, scene, is_progress=True)
    if against is not None:
        scene = set_against(scene, _as_subject(against).scene)
    nodes = scene.nodes
    if around is not None:
        centres = (
            around if isinstance(around, Iterable) and not isinstance(around, str) else [around]
        )
        scene = narrow(scene, list(map(as_name, centres)), 1 if radius is None else radius)
    if has_posteriors:
        scene = add_posteriors(scene, subject.network, given, do)
    if values is not None:
        scene = _coloured(scene, numbers_by_node("values", values, nodes, VALUES))
    if coordinates is not None:
        scene = place(scene, numbers_by_node("coordinates", coordinates, nodes, COORDINATES))
    if has_posteriors and scene.dot_size and values is None:
        scene = colour_by_mean(scene, subject.network)
    return Picture(subject, scene)


def _as_subject(item: GraphLike) -> Subject:
    if isinstance(item, Shown):
        return Subject.of(item)
    if isinstance(item, str | PathLike) and files_among(item):
        return read_subject(item)
    return Subject(as_graph(item))


def _check_progress(subject: Subject, has_other_options: bool) -> None:
    if has_other_options:
        raise InputError("progress plots the score and not the graph, so it takes only a title")
    if not has_progress(subject.result):
        raise InputError(
            "progress needs a trace of scores, which only the result of a search by score has"
        )


def _coloured(scene: Scene, numbers: dict[str, list[float]]) -> Scene:
    values = {node: numbers[node][0] for node in scene.nodes if node in numbers}
    return replace(scene, values=values, scale=Scale.spanning(values.values()))
