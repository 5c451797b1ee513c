"""The algorithms by name. Each is imported on use, which spares every run the others' start-up."""

import importlib
import pkgutil
from typing import Any

from dagsmith.runtime.errors import InputError, unknown_name
from dagsmith.search.problem import Algorithm

ALGORITHMS = {
    "auto": "auto.Auto",
    "anneal": "order.anneal.Anneal",
    "minobs": "order.minobs.Minobs",
    "asobs": "order.asobs.Asobs",
    "obs": "order.obs.Obs",
    "dp": "exact.dp.Dp",
    "astar": "exact.astar.Astar",
    "cpbayes": "exact.cpbayes.algorithm.Cpbayes",
    "ilp": "exact.ilp.algorithm.Ilp",
    "hc": "greedy.hill_climbing.HillClimbing",
    "tabu": "greedy.tabu.Tabu",
    "sa": "greedy.annealing.SimulatedAnnealing",
    "ges": "greedy.ges.algorithm.Ges",
    "chow-liu": "greedy.chow_liu.ChowLiu",
    "k2": "greedy.ordered.K2Search",
    "order": "greedy.ordered.BestForOrder",
    "pc": "independence.pc.Pc",
    "gs": "independence.blankets.GrowShrink",
    "iamb": "independence.blankets.Iamb",
    "inter-iamb": "independence.blankets.InterIamb",
    "mmpc": "independence.neighbours.Mmpc",
    "hiton-pc": "independence.neighbours.HitonPc",
    "mmhc": "hybrid.Mmhc",
    "rsmax2": "hybrid.Rsmax2",
    "hybrid": "hybrid.Hybrid",
}


def resolve_algorithm(algorithm: str | Algorithm) -> Algorithm:
    """The settings that a name stands for, or the settings given."""
    if isinstance(algorithm, str):
        if ":" in algorithm:
            return resolve_algorithm(_imported(algorithm))
        if algorithm.lower() not in ALGORITHMS:
            raise unknown_name("algorithm", algorithm, ALGORITHMS)
        module, _, settings = ALGORITHMS[algorithm.lower()].rpartition(".")
        return getattr(importlib.import_module(f"{__package__}.{module}"), settings)()
    if isinstance(algorithm, type) or not hasattr(algorithm, "search"):
        raise InputError(f"an algorithm is a name or settings such as Minobs(), not {algorithm!r}")
    return algorithm


def _imported(path: str) -> Any:
    """A user's own, as in `package.module:Name`. A class is called for its default settings."""
    try:
        found = pkgutil.resolve_name(path)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"cannot import the algorithm {path!r}: {error}") from error
    return found() if isinstance(found, type) and hasattr(found, "search") else found
