"""Learn Bayesian networks from data."""

# Lazy, so that each job waits only for the libraries that it uses.
lazy from dagsmith.api.candidates import candidate_sets as candidate_sets
lazy from dagsmith.api.convert import convert as convert
lazy from dagsmith.api.describe import describe as describe
lazy from dagsmith.api.fit import fit as fit
lazy from dagsmith.api.graphs import compare as compare
lazy from dagsmith.api.graphs import independences as independences
lazy from dagsmith.api.impute import Imputation as Imputation
lazy from dagsmith.api.impute import impute as impute
lazy from dagsmith.api.independence import independence_test as independence_test
lazy from dagsmith.api.learn import learn as learn
lazy from dagsmith.api.many import arc_posteriors as arc_posteriors
lazy from dagsmith.api.many import enumerate_networks as enumerate_networks
lazy from dagsmith.api.output import write as write
lazy from dagsmith.api.plot import plot as plot
lazy from dagsmith.api.precompile import precompile as precompile
lazy from dagsmith.api.resample import bootstrap as bootstrap
lazy from dagsmith.api.resample import validate as validate
lazy from dagsmith.api.score import score as score
lazy from dagsmith.candidates.table import ScoreTable as ScoreTable
lazy from dagsmith.criteria.independence.settings import G2 as G2
lazy from dagsmith.criteria.independence.settings import X2 as X2
lazy from dagsmith.criteria.independence.settings import CustomTest as CustomTest
lazy from dagsmith.criteria.independence.settings import FisherZ as FisherZ
lazy from dagsmith.criteria.independence.settings import MatchingTest as MatchingTest
lazy from dagsmith.criteria.independence.settings import Oracle as Oracle
lazy from dagsmith.criteria.independence.settings import PartialCorrelation as PartialCorrelation
lazy from dagsmith.criteria.scores import AIC as AIC
lazy from dagsmith.criteria.scores import BIC as BIC
lazy from dagsmith.criteria.scores import K2 as K2
lazy from dagsmith.criteria.scores import L0 as L0
lazy from dagsmith.criteria.scores import QNML as QNML
lazy from dagsmith.criteria.scores import BDeu as BDeu
lazy from dagsmith.criteria.scores import BDs as BDs
lazy from dagsmith.criteria.scores import BGe as BGe
lazy from dagsmith.criteria.scores import CustomScore as CustomScore
lazy from dagsmith.criteria.scores import LogLikelihood as LogLikelihood
lazy from dagsmith.data.read import read_table as read_table
lazy from dagsmith.data.table import Table as Table
lazy from dagsmith.formats.graphs import read_graph as read_graph
lazy from dagsmith.formats.knowledge_file import read_knowledge as read_knowledge
lazy from dagsmith.formats.networks.files import read_network as read_network
lazy from dagsmith.formats.networks.objects import from_pgmpy as from_pgmpy
lazy from dagsmith.formats.networks.objects import from_pyagrum as from_pyagrum
lazy from dagsmith.formats.networks.objects import to_pgmpy as to_pgmpy
lazy from dagsmith.formats.networks.objects import to_pyagrum as to_pyagrum
lazy from dagsmith.formats.scores import read_scores as read_scores
lazy from dagsmith.graph.averaging import ArcProbabilities as ArcProbabilities
lazy from dagsmith.graph.equivalence import apply_meek_rules as apply_meek_rules
lazy from dagsmith.graph.equivalence import cpdag as cpdag
lazy from dagsmith.graph.extension import consistent_extension as consistent_extension
lazy from dagsmith.graph.graph import Graph as Graph
lazy from dagsmith.graph.separation import d_separated as d_separated
lazy from dagsmith.graph.separation import markov_blanket as markov_blanket
lazy from dagsmith.knowledge.knowledge import Knowledge as Knowledge
lazy from dagsmith.knowledge.linear import Linear as Linear
lazy from dagsmith.learning.result import Result as Result
lazy from dagsmith.network.answer import Answer as Answer
lazy from dagsmith.network.answer import Explanation as Explanation
lazy from dagsmith.network.network import Network as Network
lazy from dagsmith.network.nodes import DiscreteNode as DiscreteNode
lazy from dagsmith.network.nodes import GaussianNode as GaussianNode
lazy from dagsmith.network.predicting import Prediction as Prediction
lazy from dagsmith.resampling.strengths import Strengths as Strengths
lazy from dagsmith.resampling.validation import Validation as Validation
lazy from dagsmith.runtime.errors import InputError as InputError
lazy from dagsmith.search.auto import Auto as Auto
lazy from dagsmith.search.exact.astar import Astar as Astar
lazy from dagsmith.search.exact.cpbayes.algorithm import Cpbayes as Cpbayes
lazy from dagsmith.search.exact.dp import Dp as Dp
lazy from dagsmith.search.exact.ilp.algorithm import Ilp as Ilp
lazy from dagsmith.search.greedy.annealing import SimulatedAnnealing as SimulatedAnnealing
lazy from dagsmith.search.greedy.chow_liu import ChowLiu as ChowLiu
lazy from dagsmith.search.greedy.ges.algorithm import Ges as Ges
lazy from dagsmith.search.greedy.hill_climbing import HillClimbing as HillClimbing
lazy from dagsmith.search.greedy.ordered import BestForOrder as BestForOrder
lazy from dagsmith.search.greedy.ordered import K2Search as K2Search
lazy from dagsmith.search.greedy.tabu import Tabu as Tabu
lazy from dagsmith.search.hybrid import Hybrid as Hybrid
lazy from dagsmith.search.hybrid import Mmhc as Mmhc
lazy from dagsmith.search.hybrid import Rsmax2 as Rsmax2
lazy from dagsmith.search.independence.blankets import GrowShrink as GrowShrink
lazy from dagsmith.search.independence.blankets import Iamb as Iamb
lazy from dagsmith.search.independence.blankets import InterIamb as InterIamb
lazy from dagsmith.search.independence.neighbours import HitonPc as HitonPc
lazy from dagsmith.search.independence.neighbours import Mmpc as Mmpc
lazy from dagsmith.search.independence.pc import Pc as Pc
lazy from dagsmith.search.order.anneal import Anneal as Anneal
lazy from dagsmith.search.order.asobs import Asobs as Asobs
lazy from dagsmith.search.order.minobs import Minobs as Minobs
lazy from dagsmith.search.order.obs import Obs as Obs
lazy from dagsmith.views.pictures.picture import Picture as Picture
lazy from dagsmith.views.summary import summarise as summarise

__all__ = [name for name in dir() if not name.startswith("_")]


def __getattr__(name: str) -> str:
    if name == "__version__":
        # A lazy import of a submodule would break the import hook of R's reticulate.
        from importlib import metadata

        return metadata.version(__name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
