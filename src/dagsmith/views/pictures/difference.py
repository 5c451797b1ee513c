"""The difference between two graphs, arc by arc."""

from dataclasses import replace

from dagsmith.runtime.errors import InputError
from dagsmith.views.pictures.scene import Change, Link, Scene


def set_against(scene: Scene, other: Scene) -> Scene:
    """The scene with each link marked, and with the nodes and links that only `other` has."""
    if scene.nodes and other.nodes and set(scene.nodes).isdisjoint(other.nodes):
        raise InputError("the graphs have no node in common")
    theirs = {link.ends: link for link in other.links}
    ours = [
        link._replace(change=_change(link, theirs.pop(link.ends, None))) for link in scene.links
    ]
    missing = [
        Link(link.tail, link.head, link.is_directed, change="missing") for link in theirs.values()
    ]
    nodes = tuple(dict.fromkeys(scene.nodes + other.nodes))
    return replace(scene, nodes=nodes, links=(*ours, *missing))


def _change(link: Link, other: Link | None) -> Change:
    if other is None:
        return "extra"
    return (
        "shared" if (link.tail, link.is_directed) == (other.tail, other.is_directed) else "turned"
    )
