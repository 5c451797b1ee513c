"""Learn Bayesian networks from data."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dagsmith.api.candidates import candidate_sets as candidate_sets
    from dagsmith.api.describe import describe as describe
    from dagsmith.api.graphs import compare as compare
    from dagsmith.api.graphs import independences as independences
    from dagsmith.api.independence import independence_test as independence_test
    from dagsmith.api.learn import learn as learn
    from dagsmith.api.many import arc_posteriors as arc_posteriors
    from dagsmith.api.many import enumerate_networks as enumerate_networks
    from dagsmith.api.output import write as write
    from dagsmith.api.score import score as score
    from dagsmith.candidates.table import ScoreTable as ScoreTable
    from dagsmith.criteria.independence.settings import G2 as G2
    from dagsmith.criteria.independence.settings import X2 as X2
    from dagsmith.criteria.independence.settings import CustomTest as CustomTest
    from dagsmith.criteria.independence.settings import FisherZ as FisherZ
    from dagsmith.criteria.independence.settings import MatchingTest as MatchingTest
    from dagsmith.criteria.independence.settings import Oracle as Oracle
    from dagsmith.criteria.independence.settings import PartialCorrelation as PartialCorrelation
    from dagsmith.criteria.scores import AIC as AIC
    from dagsmith.criteria.scores import BIC as BIC
    from dagsmith.criteria.scores import K2 as K2
    from dagsmith.criteria.scores import L0 as L0
    from dagsmith.criteria.scores import BDeu as BDeu
    from dagsmith.criteria.scores import BGe as BGe
    from dagsmith.criteria.scores import CustomScore as CustomScore
    from dagsmith.criteria.scores import LogLikelihood as LogLikelihood
    from dagsmith.data.read import read_table as read_table
    from dagsmith.data.table import Table as Table
    from dagsmith.formats.graphs import read_graph as read_graph
    from dagsmith.formats.knowledge_file import read_knowledge as read_knowledge
    from dagsmith.formats.scores import read_scores as read_scores
    from dagsmith.graph.averaging import ArcProbabilities as ArcProbabilities
    from dagsmith.graph.equivalence import apply_meek_rules as apply_meek_rules
    from dagsmith.graph.equivalence import cpdag as cpdag
    from dagsmith.graph.extension import consistent_extension as consistent_extension
    from dagsmith.graph.graph import Graph as Graph
    from dagsmith.graph.separation import d_separated as d_separated
    from dagsmith.graph.separation import markov_blanket as markov_blanket
    from dagsmith.knowledge.knowledge import Knowledge as Knowledge
    from dagsmith.knowledge.linear import Linear as Linear
    from dagsmith.learning.result import Result as Result
    from dagsmith.network.network import Network as Network
    from dagsmith.network.nodes import DiscreteNode as DiscreteNode
    from dagsmith.network.nodes import GaussianNode as GaussianNode
    from dagsmith.runtime.errors import InputError as InputError
    from dagsmith.search.auto import Auto as Auto
    from dagsmith.search.exact.astar import Astar as Astar
    from dagsmith.search.exact.cpbayes.algorithm import Cpbayes as Cpbayes
    from dagsmith.search.exact.dp import Dp as Dp
    from dagsmith.search.exact.ilp.algorithm import Ilp as Ilp
    from dagsmith.search.greedy.annealing import SimulatedAnnealing as SimulatedAnnealing
    from dagsmith.search.greedy.chow_liu import ChowLiu as ChowLiu
    from dagsmith.search.greedy.ges.algorithm import Ges as Ges
    from dagsmith.search.greedy.hill_climbing import HillClimbing as HillClimbing
    from dagsmith.search.greedy.ordered import BestForOrder as BestForOrder
    from dagsmith.search.greedy.ordered import K2Search as K2Search
    from dagsmith.search.greedy.tabu import Tabu as Tabu
    from dagsmith.search.hybrid import Hybrid as Hybrid
    from dagsmith.search.hybrid import Mmhc as Mmhc
    from dagsmith.search.hybrid import Rsmax2 as Rsmax2
    from dagsmith.search.independence.blankets import GrowShrink as GrowShrink
    from dagsmith.search.independence.blankets import Iamb as Iamb
    from dagsmith.search.independence.blankets import InterIamb as InterIamb
    from dagsmith.search.independence.neighbours import HitonPc as HitonPc
    from dagsmith.search.independence.neighbours import Mmpc as Mmpc
    from dagsmith.search.independence.pc import Pc as Pc
    from dagsmith.search.order.anneal import Anneal as Anneal
    from dagsmith.search.order.asobs import Asobs as Asobs
    from dagsmith.search.order.minobs import Minobs as Minobs
    from dagsmith.search.order.obs import Obs as Obs
    from dagsmith.views.summary import summarise as summarise

    __version__: str
else:
    # Names load on first use, so that `dagsmith --help` waits for neither NumPy nor Numba.
    _EXPORTS = {
        "api.candidates": ["candidate_sets"],
        "api.describe": ["describe"],
        "api.graphs": ["compare", "independences"],
        "api.independence": ["independence_test"],
        "api.learn": ["learn"],
        "api.many": ["arc_posteriors", "enumerate_networks"],
        "api.score": ["score"],
        "candidates.table": ["ScoreTable"],
        "criteria.independence.settings": [
            "CustomTest",
            "FisherZ",
            "G2",
            "MatchingTest",
            "Oracle",
            "PartialCorrelation",
            "X2",
        ],
        "criteria.scores": [
            "AIC",
            "BIC",
            "K2",
            "L0",
            "BDeu",
            "BGe",
            "CustomScore",
            "LogLikelihood",
        ],
        "data.read": ["read_table"],
        "data.table": ["Table"],
        "formats.graphs": ["read_graph"],
        "formats.knowledge_file": ["read_knowledge"],
        "api.output": ["write"],
        "formats.scores": ["read_scores"],
        "graph.averaging": ["ArcProbabilities"],
        "graph.equivalence": ["apply_meek_rules", "cpdag"],
        "graph.extension": ["consistent_extension"],
        "graph.graph": ["Graph"],
        "graph.separation": ["d_separated", "markov_blanket"],
        "knowledge.knowledge": ["Knowledge"],
        "knowledge.linear": ["Linear"],
        "learning.result": ["Result"],
        "network.network": ["Network"],
        "network.nodes": ["DiscreteNode", "GaussianNode"],
        "runtime.errors": ["InputError"],
        "search.auto": ["Auto"],
        "search.exact.astar": ["Astar"],
        "search.exact.cpbayes.algorithm": ["Cpbayes"],
        "search.exact.dp": ["Dp"],
        "search.exact.ilp.algorithm": ["Ilp"],
        "search.greedy.annealing": ["SimulatedAnnealing"],
        "search.greedy.chow_liu": ["ChowLiu"],
        "search.greedy.ges.algorithm": ["Ges"],
        "search.greedy.hill_climbing": ["HillClimbing"],
        "search.greedy.ordered": ["BestForOrder", "K2Search"],
        "search.greedy.tabu": ["Tabu"],
        "search.hybrid": ["Hybrid", "Mmhc", "Rsmax2"],
        "search.independence.blankets": ["GrowShrink", "Iamb", "InterIamb"],
        "search.independence.neighbours": ["HitonPc", "Mmpc"],
        "search.independence.pc": ["Pc"],
        "search.order.anneal": ["Anneal"],
        "search.order.asobs": ["Asobs"],
        "search.order.minobs": ["Minobs"],
        "search.order.obs": ["Obs"],
        "views.summary": ["summarise"],
    }
    _HOMES = {name: module for module, names in _EXPORTS.items() for name in names}
    __all__ = sorted(_HOMES)

    def __getattr__(name):
        if name == "__version__":
            return importlib.import_module("importlib.metadata").version(__name__)
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__():
        return [*__all__, "__version__"]
