"""Slow and obvious versions of what the kernels do, and the random inputs to compare them on."""

import functools
import itertools
import math
from collections import Counter
from decimal import Decimal, localcontext

import numpy as np

from dagsmith.candidates.table import Families, ScoreTable
from dagsmith.data.matrix import Matrix
from dagsmith.graph.graph import Graph
from dagsmith.knowledge.rules import ParentRules


def discrete_score(name, columns, child, parents, iss=1.0, arity=None):
    """`columns` maps each node to its values; `arity` defaults to the states that occur."""
    arity = arity or {node: len(set(columns[node])) for node in (child, *parents)}
    states = int(arity[child])
    configurations = math.prod(int(arity[parent]) for parent in parents)
    rows = [tuple(row) for row in zip(*(columns[node] for node in (*parents, child)), strict=True)]
    cells, margins = Counter(rows), Counter(row[:-1] for row in rows)
    if name in ("bdeu", "bds", "k2"):
        shares = len(margins) if name == "bds" else configurations
        prior = 1.0 if name == "k2" else iss / (shares * states)
        return sum(math.lgamma(n + prior) - math.lgamma(prior) for n in cells.values()) - sum(
            math.lgamma(n + prior * states) - math.lgamma(prior * states) for n in margins.values()
        )
    fit = sum(n * math.log(n / margins[cell[:-1]]) for cell, n in cells.items())
    if name == "qnml":
        return fit - regret(len(rows), configurations * states) + regret(len(rows), configurations)
    per_parameter = {"loglik": 0, "aic": 1, "bic": math.log(len(rows)) / 2}[name]
    return fit - per_parameter * configurations * (states - 1)


def regret(rows, cells):
    """As it is printed, with digits enough for its cancellations."""
    with localcontext(prec=120):
        ratio = Decimal(cells) / rows
        root = (1 + (1 + 4 / ratio).sqrt()) / 2
        a_row = ratio.ln() + (ratio + 2) * root.ln() - 1 / root
        return float(rows * a_row - (root + 2 / ratio).ln() / 2) * (cells > 1)


def gaussian_bic(columns, child, parents):
    target = np.asarray(columns[child])
    rows = len(target)
    design = np.column_stack([np.ones(rows), *(columns[parent] for parent in parents)])
    variance = np.mean((target - design @ np.linalg.lstsq(design, target)[0]) ** 2)
    return -rows / 2 * (math.log(2 * math.pi * variance) + 1) - (len(parents) + 2) / 2 * math.log(
        rows
    )


def subsets(items, most=None):
    sizes = range(len(items) + 1 if most is None else most + 1)
    return [subset for size in sizes for subset in itertools.combinations(items, size)]


def listed(table):
    """Each node's sets as a dictionary from members to score."""
    return [
        {families.members(row): score for row, score in enumerate(families.scores.tolist())}
        for families in table
    ]


def best_among(sets, allowed):
    return max((s for members, s in sets.items() if allowed.issuperset(members)), default=-math.inf)


def order_score(sets, order):
    return sum(best_among(sets[node], set(order[:place])) for place, node in enumerate(order))


def optimum(sets):
    """The best total over all DAGs: some node comes last, after the best DAG of the others."""

    @functools.cache
    def best(nodes):
        lasts = (best(nodes - {last}) + best_among(sets[last], nodes - {last}) for last in nodes)
        return max(lasts, default=0.0)

    return best(frozenset(range(len(sets))))


def no_rules(size, max_parents=None):
    return ParentRules(((),) * size, ((),) * size, max_parents)


def random_table(seed, size, sets=12, most_parents=3, empty_sets=True):
    """Unpruned scores with ties and positive values. Some order always fits."""
    generator = np.random.default_rng(seed)
    hidden = generator.permutation(size).tolist()
    table = []
    for child in range(size):
        others = [node for node in range(size) if node != child]
        earlier = hidden[: hidden.index(child)]
        chosen = {() if empty_sets else tuple(sorted(earlier[-1:]))}
        for _ in range(sets if others else 0):
            count = generator.integers(1, min(most_parents, size - 1) + 1)
            chosen.add(tuple(sorted(generator.choice(others, count, replace=False).tolist())))
        draws = generator.normal(-3, 3, len(chosen)).round(seed % 3)
        table.append(
            Families.of((d + len(s), s) for d, s in zip(draws, sorted(chosen), strict=True))
        )
    return ScoreTable(tuple(f"v{node:03}" for node in range(size)), tuple(table))


def discrete_sample(seed, arities, rows):
    """Columns that each depend, noisily, on up to three earlier ones."""
    generator = np.random.default_rng(seed)
    columns = []
    for arity in arities:
        parents = generator.permutation(len(columns))[: generator.integers(1, 4)]
        signal = sum((columns[parent] * (place + 1) for place, parent in enumerate(parents)), 0)
        if arity == 2 and len(parents) > 1:
            signal = signal // 2
        noise = generator.integers(arity, size=rows)
        kept = generator.random(rows) < (0.75 if len(parents) else 0)
        columns.append(np.where(kept, signal % arity, noise))
    return {f"v{node:03}": column for node, column in enumerate(columns)}


def gaussian_sample(seed, size, rows):
    generator = np.random.default_rng(seed)
    values = generator.normal(size=(size, rows))
    for child in range(1, size):
        for parent in generator.permutation(child)[:2]:
            values[child] += generator.choice([-1, 1]) * generator.uniform(0.4, 1) * values[parent]
    return {f"v{node:03}": column for node, column in enumerate(values)}


def discrete_matrix(seed, arities, rows):
    columns = discrete_sample(seed, arities, rows)
    values = np.array(list(columns.values()), np.int32)
    return Matrix(tuple(columns), "discrete", values, np.array(arities, np.int32))


def random_dag(seed, size, density):
    generator = np.random.default_rng(seed)
    names = [f"v{node:03}" for node in range(size)]
    pairs = itertools.combinations(generator.permutation(names).tolist(), 2)
    return Graph(names, [pair for pair in pairs if generator.random() < density])


def is_acyclic(arcs):
    left = set(arcs)
    while left and (sources := {tail for tail, _ in left} - {head for _, head in left}):
        left = {arc for arc in left if arc[0] not in sources}
    return not left


def v_structures(arcs):
    return {
        (frozenset((one, other)), child)
        for (one, child), (other, same) in itertools.combinations(arcs, 2)
        if child == same and (one, other) not in arcs and (other, one) not in arcs
    }


def directed_every_way(arcs, edges):
    """Every DAG that has the arcs, and each edge in some direction."""
    for chosen in itertools.product(*((edge, edge[::-1]) for edge in edges)):
        if is_acyclic({*arcs, *chosen}):
            yield {*arcs, *chosen}


def one_move_away(arcs, names):
    """The DAGs that differ by one added, removed or reversed arc."""
    for arc in itertools.permutations(names, 2):
        for changed in (arcs ^ {arc}, arcs ^ {arc, arc[::-1]}) if arc in arcs else [arcs | {arc}]:
            if is_acyclic(changed):
                yield changed


def dag_scorer(columns):
    """BIC as a function of the arcs."""
    is_discrete = next(iter(columns.values())).dtype.kind == "i"
    family = functools.cache(
        functools.partial(discrete_score, "bic", columns)
        if is_discrete
        else functools.partial(gaussian_bic, columns)
    )
    return lambda arcs: sum(
        family(child, tuple(sorted(tail for tail, head in arcs if head == child)))
        for child in columns
    )
