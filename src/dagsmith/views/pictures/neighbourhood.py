"""The part of a wide network that lies near some nodes."""

from collections.abc import Sequence
from dataclasses import replace

from dagsmith.data.wording import counted, listed
from dagsmith.runtime.errors import InputError, check_count, unknown_name
from dagsmith.views.pictures.scene import Scene


def narrow(scene: Scene, centres: Sequence[str], radius: int) -> Scene:
    """The nodes within `radius` links of a centre, either way, and the links among them."""
    check_count("the radius", radius)
    if not centres:
        raise InputError("around needs at least one node")
    for name in centres:
        if name not in scene.nodes:
            raise unknown_name("node", name, scene.nodes)
    near = set(centres)
    for _ in range(radius):
        reached = {end for link in scene.links if link.ends & near for end in link.ends}
        if reached <= near:
            break
        near |= reached
    caption = (
        f"{len(near):,} of {counted(len(scene.nodes), 'node')}: "
        f"those within {counted(radius, 'step')} of {listed(centres)}"
    )
    return replace(
        scene,
        nodes=tuple(node for node in scene.nodes if node in near),
        links=tuple(link for link in scene.links if link.ends <= near),
        focus=frozenset(centres),
        captions=(*scene.captions, caption),
    )
