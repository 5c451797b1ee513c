"""The algorithms by name."""

from dagsmith.runtime.errors import InputError, unknown_name
from dagsmith.search.auto import Auto
from dagsmith.search.exact.astar import Astar
from dagsmith.search.exact.cpbayes.algorithm import Cpbayes
from dagsmith.search.exact.dp import Dp
from dagsmith.search.exact.ilp.algorithm import Ilp
from dagsmith.search.greedy.annealing import SimulatedAnnealing
from dagsmith.search.greedy.chow_liu import ChowLiu
from dagsmith.search.greedy.ges.algorithm import Ges
from dagsmith.search.greedy.hill_climbing import HillClimbing
from dagsmith.search.greedy.ordered import BestForOrder, K2Search
from dagsmith.search.greedy.tabu import Tabu
from dagsmith.search.hybrid import Hybrid, Mmhc, Rsmax2
from dagsmith.search.independence.blankets import GrowShrink, Iamb, InterIamb
from dagsmith.search.independence.neighbours import HitonPc, Mmpc
from dagsmith.search.independence.pc import Pc
from dagsmith.search.order.anneal import Anneal
from dagsmith.search.order.asobs import Asobs
from dagsmith.search.order.minobs import Minobs
from dagsmith.search.order.obs import Obs
from dagsmith.search.problem import Algorithm

ALGORITHMS: dict[str, type[Algorithm]] = {
    algorithm.name: algorithm
    for algorithm in (
        *(Auto, Anneal, Minobs, Asobs, Obs, Dp, Astar, Cpbayes, Ilp),
        *(HillClimbing, Tabu, SimulatedAnnealing, Ges, ChowLiu, K2Search, BestForOrder),
        *(Pc, GrowShrink, Iamb, InterIamb, Mmpc, HitonPc, Mmhc, Rsmax2, Hybrid),
    )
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
