"""Putting a network's answer on a scene."""

from dataclasses import replace

from dagsmith.data.wording import listed, quoted
from dagsmith.network.evidence import Findings
from dagsmith.network.network import Network
from dagsmith.runtime.errors import InputError
from dagsmith.views.pictures.bars import spell_value
from dagsmith.views.pictures.colours import Scale
from dagsmith.views.pictures.scene import Scene


def add_posteriors(scene: Scene, network: Network, given: Findings, do: Findings) -> Scene:
    if strangers := [node for node in scene.nodes if node not in network.variables]:
        raise InputError(f"only the other graph has {quoted(strangers)}, so there is no posterior")
    answer = network.query(scene.nodes, given, do)
    captions = [
        f"{verb} {listed(f'{name} = {spell_value(value)}' for name, value in findings.items())}"
        for verb, findings in (("Given", answer.given), ("Setting", answer.do))
        if findings
    ]
    if answer.method == "sampling":
        captions.append(f"Estimated from {answer.effective_samples:,.0f} effective samples")
    cut = {frozenset((parent, node)) for node in answer.do for parent in network[node].parents}
    return replace(
        scene,
        links=tuple(link._replace(is_cut=link.ends in cut) for link in scene.links),
        captions=(*scene.captions, *captions),
        answer=answer,
        continuous=frozenset(node for node in scene.nodes if not network.states(node)),
    )


def colour_by_mean(scene: Scene, network: Network) -> Scene:
    """What stands for the posteriors where nodes are dots: the mean, or how evidence moves it."""
    answer = scene.answer
    if answer is None or len(scene.continuous) < len(scene.nodes):
        raise InputError(
            "these coordinates leave no room for the bars of discrete nodes: show fewer nodes "
            "with around, or colour them with values"
        )
    values, meaning = {node: answer[node]["mean"] for node in scene.nodes}, "Mean"
    if answer.given or answer.do:
        before = network.query(scene.nodes)
        values = {node: mean - before[node]["mean"] for node, mean in values.items()}
        meaning = "Change in the mean"
    return replace(scene, values=values, scale=Scale.spanning(values.values(), meaning))
