"""Every DAG of a few nodes, and each kind of knowledge by its plain definition."""

import functools
import itertools
import random

import networkx

from dagsmith import Linear
from tests import twins

KINDS = [
    "require", "forbid", "adjacent", "not_adjacent", "ancestor", "not_ancestor", "before", "tiers",
    "independent", "polytree", "chordal", "max_parents", "parent_limits", "max_arcs", "linear",
]  # fmt: skip


@functools.cache
def every_dag(names):
    orders = itertools.permutations(names)
    pairs = (list(itertools.combinations(order, 2)) for order in orders)
    return sorted({frozenset(arcs) for each in pairs for arcs in twins.subsets(each)}, key=sorted)


def obeys(arcs, names, known):
    graph = networkx.DiGraph(list(arcs))
    graph.add_nodes_from(names)
    path = functools.partial(networkx.has_path, graph)
    checks = {
        "require": lambda pairs: set(pairs) <= arcs,
        "forbid": lambda pairs: not set(pairs) & arcs,
        "adjacent": lambda pairs: all({pair, pair[::-1]} & arcs for pair in pairs),
        "not_adjacent": lambda pairs: not any({pair, pair[::-1]} & arcs for pair in pairs),
        "ancestor": lambda pairs: all(path(*pair) for pair in pairs),
        "not_ancestor": lambda pairs: not any(path(*pair) for pair in pairs),
        "before": lambda pairs: twins.is_acyclic({*arcs, *pairs}),
        "tiers": lambda tiers: (
            not any(
                path(late, early)
                for first, second in itertools.combinations(tiers, 2)
                for early, late in itertools.product(first, second)
            )
        ),
        "independent": lambda all_: all(
            networkx.is_d_separator(graph, x, y, set(z)) for x, y, z in all_
        ),
        "polytree": lambda _: networkx.is_forest(graph),
        "chordal": lambda _: not twins.v_structures(arcs),
        "max_parents": lambda most: max(dict(graph.in_degree).values()) <= most,
        "parent_limits": lambda limits: all(graph.in_degree[v] <= limits[v] for v in limits),
        "max_arcs": lambda most: len(arcs) <= most,
        "linear": lambda all_: all(
            each.at_least <= sum(size for arc, size in each.weights if arc in arcs) <= each.at_most
            for each in all_
        ),
    }
    return all(checks[kind](value) for kind, value in known.items())


def random_statements(seed, names):
    """One kind in turn, and from the second round on, up to three more. They may clash."""
    chance = random.Random(seed)

    def pairs(most=2):
        return [tuple(chance.sample(names, 2)) for _ in range(chance.randint(1, most))]

    def draw(kind):
        mixed = chance.sample(names, len(names))
        return {
            "tiers": [mixed[:1], mixed[1:3], mixed[3 : chance.randint(3, len(names))]],
            "independent": [(*mixed[:2], mixed[2 : chance.randint(2, 4)])],
            "polytree": True,
            "chordal": True,
            "max_parents": chance.randint(1, 2),
            "parent_limits": {mixed[0]: 0, mixed[1]: 1},
            "max_arcs": chance.randint(1, 4),
            "linear": [
                Linear(
                    {pair: chance.choice([-1, 1, 2]) for pair in pairs(6)},
                    **chance.choice(
                        [{"at_least": 2}, {"at_most": 0}, {"at_least": 1, "at_most": 1}]
                    ),
                )
            ],
        }.get(kind, pairs())

    more = chance.sample(KINDS, chance.randint(1, 3)) if seed >= len(KINDS) else []
    return {kind: draw(kind) for kind in [KINDS[seed % len(KINDS)], *more]}


def small_table(seed, size=4):
    if seed % 3 == 2:
        return twins.gaussian_sample(seed, size, 40)
    return twins.discrete_sample(seed, ([2, 3, 2] * size)[:size], 150)


def ranked(columns, known):
    """The BIC of each obedient DAG, best first."""
    names, score = tuple(columns), twins.dag_scorer(columns)
    found = {arcs: score(arcs) for arcs in every_dag(names) if obeys(arcs, names, known)}
    return dict(sorted(found.items(), key=lambda item: -item[1]))
