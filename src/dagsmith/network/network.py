"""A fitted network, and the questions that it answers."""

from dagsmith.network.model import Model


class Network(Model):
    """A Bayesian network. `network[name]` is a node, with its parameters."""

    def _repr_svg_(self) -> str:
        return self.graph.to_svg()
