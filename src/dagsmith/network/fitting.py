"""Giving a graph its parameters."""

from collections.abc import Iterable, Iterator, Sequence

from dagsmith.data.discretise import Discretiser
from dagsmith.data.table import Table
from dagsmith.data.wording import counted, listed
from dagsmith.graph.graph import Graph
from dagsmith.network.estimates import Estimate, Estimator
from dagsmith.network.families import families_of
from dagsmith.network.model import Model
from dagsmith.network.network import Network
from dagsmith.runtime.errors import InputError
lazy from dagsmith.graph.extension import consistent_extension
lazy from dagsmith.network.em import maximise_expectation

_MOST_NODES_NOTED = 8
_USUAL = Estimator()


def fit_network(table: Table, graph: Graph, estimator: Estimator = _USUAL) -> Network:
    """A partly directed graph is fitted as one of its consistent extensions. If a number is the
    parent of a category, the numbers are cut into intervals."""
    if not table.variables:
        raise InputError("; ".join(["the table has no column to fit", *table.notes]))
    dag, has_holes = _directed(graph), table.missing > 0
    table.check_graph(dag)
    if any(table[child].states and not table[parent].states for parent, child in dag.arcs):
        table = Discretiser().apply(table)
    families = families_of(table, dag)
    first = _USUAL if has_holes else estimator  # EM could never raise a probability from zero.
    estimates = first.estimate(families)
    notes = list(table.notes)
    if graph.edges:
        notes.append(
            f"{counted(len(graph.edges), 'undirected edge')} took a direction that adds no "
            "v-structure; other choices fit equally well, but differ under interventions"
        )
    if has_holes:
        estimates, note = maximise_expectation(table, families, estimates, estimator)
        notes.append(note)
    network = Network(each.node for each in estimates)
    network.notes = (*notes, *_scarcity_notes(network, estimates))
    return network


def _directed(graph: Graph) -> Graph:
    if not graph.edges:
        return graph  # Without loading Numba.
    return consistent_extension(graph)


def _scarcity_notes(network: Network, estimates: Sequence[Estimate]) -> Iterator[str]:
    lacking = [each.node for each in estimates if len(each.node.unseen)]
    for node in lacking[:_MOST_NODES_NOTED]:
        fate = "is uniform" if network.states(node.name) else "has the regression on all rows"
        count = counted(len(node.unseen), "unseen parent configuration")
        first = network.spell_configuration(node.name, int(node.unseen[0]))
        more = ", ..." * (len(node.unseen) > 1)
        yield f"{node.name!r} {fate} in {count}: ({first}){more}"
    if len(lacking) > _MOST_NODES_NOTED:
        yield f"further nodes with unseen configurations: {len(lacking) - _MOST_NODES_NOTED:,}"
    yield from _group_notes(network, estimates)


def group_notes(table: Table, dag: Graph) -> tuple[str, ...]:
    """The groups of a conditional Gaussian DAG that are too small or too flat for a regression."""
    grouped = {child for parent, child in dag.arcs if table[parent].states}
    arcs = [arc for arc in dag.arcs if arc[1] in grouped and not table[arc[1]].states]
    estimates = _USUAL.estimate(families_of(table, Graph(arcs=arcs)))
    return tuple(_group_notes(Model(each.node for each in estimates), estimates))


def _group_notes(network: Model, estimates: Sequence[Estimate]) -> Iterator[str]:
    def spell(name: str, rows: Iterable[int]) -> str:
        return listed(f"({network.spell_configuration(name, int(row))})" for row in rows)

    for node, pooled, flat in estimates:
        if node.discrete_parents and (groups := spell(node.name, pooled)):
            yield f"{node.name!r} has too few rows in {groups}, where all rows are pooled"
        if node.discrete_parents and (groups := spell(node.name, flat)):
            yield f"{node.name!r} is fitted exactly in {groups}, where its variance is regularised"
        elif list(flat):
            yield f"{node.name!r} is fitted exactly by its parents, so its variance is a floor"
