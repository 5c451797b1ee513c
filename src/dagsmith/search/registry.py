"""The algorithms by name."""

from dagsmith.runtime.errors import InputError, unknown_name
from dagsmith.search.auto import Auto
from dagsmith.search.exact.astar import Astar
from dagsmith.search.exact.cpbayes.algorithm import Cpbayes
from dagsmith.search.exact.dp import Dp
from dagsmith.search.exact.ilp.algorithm import Ilp
from dagsmith.search.order.anneal import Anneal
from dagsmith.search.order.asobs import Asobs
from dagsmith.search.order.minobs import Minobs
from dagsmith.search.order.obs import Obs
from dagsmith.search.problem import Algorithm

ALGORITHMS: dict[str, type[Algorithm]] = {
    algorithm.name: algorithm
    for algorithm in (Auto, Anneal, Minobs, Asobs, Obs, Dp, Astar, Cpbayes, Ilp)
}


def resolve_algorithm(algorithm: str | Algorithm) -> Algorithm:
    """The settings that a name stands for, or the settings given."""
    if isinstance(algorithm, str):
        if algorithm.lower() not in ALGORITHMS:
            raise unknown_name("algorithm", algorithm, ALGORITHMS)
        return ALGORITHMS[algorithm.lower()]()
    if isinstance(algorithm, type) or not hasattr(algorithm, "search"):
        raise InputError(f"an algorithm is a name or settings such as Minobs(), not {algorithm!r}")
    return algorithm
