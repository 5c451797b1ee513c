"""Random small networks, and inference on them the slow, obvious way: by the whole joint."""

import math
from itertools import product

import numpy as np

from dagsmith import DiscreteNode, GaussianNode, Network


def random_network(generator, discrete, continuous, zeros=0.0):
    nodes, arities = [], {}
    for number in range(discrete):
        parents = tuple(name for name in arities if generator.random() < 0.45)[-3:]
        arity = int(generator.choice([1, 2, 2, 3, 3]))
        table = generator.dirichlet(np.ones(arity), math.prod(arities[each] for each in parents))
        table[(generator.random(table.shape) < zeros) & (table < table.max(1, keepdims=True))] = 0
        states = tuple(f"s{state}" for state in range(arity))
        nodes.append(DiscreteNode(f"D{number}", states, parents, table / table.sum(1)[:, None]))
        arities[f"D{number}"] = arity
    for number in range(continuous):
        switches = tuple(name for name in arities if generator.random() < 0.35)[:2]
        parents = tuple(f"C{other}" for other in range(number) if generator.random() < 0.5)
        count = math.prod(arities[each] for each in switches)
        weights = generator.normal(size=(count, len(parents) + 1))
        variances = generator.uniform(0.2, 2, count)
        nodes.append(GaussianNode(f"C{number}", parents, weights, variances, switches))
    return Network(nodes[place] for place in generator.permutation(len(nodes)))


def components(network, given, do):
    """For each state of all the discrete nodes that fits: the states, their weight with the
    evidence, and the means and covariances of the continuous nodes."""
    discrete = [name for name in network.order if network.states(name)]
    continuous = [name for name in network.order if not network.states(name)]
    for labels in product(*map(network.states, discrete)):
        states = dict(zip(discrete, labels, strict=True))
        if any(states.get(name, value) != value for name, value in (given | do).items()):
            continue
        weight = math.prod(
            network[name].table[_row(network, name, states), network.states(name).index(label)]
            for name, label in states.items()
            if name not in do
        )
        means, covariance = _gaussian(network, continuous, states, do)
        for place, name in enumerate(continuous):
            if name in given:
                variance, miss = covariance[place, place], given[name] - means[place]
                weight *= math.exp(-(miss**2) / variance / 2) / math.sqrt(2 * math.pi * variance)
                gain = covariance[place] / variance
                means, covariance = (
                    means + gain * miss,
                    covariance - np.outer(gain, gain) * variance,
                )
        rows = (dict(zip(continuous, row, strict=True)) for row in covariance)
        yield (
            states | dict(zip(continuous, means, strict=True)),
            weight,
            dict(zip(continuous, rows, strict=True)),
        )


def evidence_probability(network, given, do=None):
    return sum(weight for _, weight, _ in components(network, given, do or {}))


def marginal(parts, network, name):
    total = sum(weight for _, weight, _ in parts)
    if states := network.states(name):
        return {
            state: sum(weight for values, weight, _ in parts if values[name] == state) / total
            for state in states
        }
    variance = max(covariance_of(parts, name, name), 0)
    return {"mean": _mean(parts, name), "variance": variance}


def covariance_of(parts, one, other):
    first, second = _mean(parts, one), _mean(parts, other)
    return sum(
        weight * (spreads[one][other] + (values[one] - first) * (values[other] - second))
        for values, weight, spreads in parts
    ) / sum(weight for _, weight, _ in parts)


def random_findings(generator, network, share):
    return {
        name: str(generator.choice(states)) if (states := network.states(name)) else value
        for name, value in zip(network.order, generator.normal(size=99).tolist(), strict=False)
        if generator.random() < share
    }


def _mean(parts, name):
    weights = [weight for _, weight, _ in parts]
    return np.average([values[name] for values, _, _ in parts], weights=weights)


def _row(network, name, states):
    row = 0
    for parent in network[name].discrete_parents:
        row = row * len(network.states(parent)) + network.states(parent).index(states[parent])
    return row


def _gaussian(network, names, states, do):
    slopes, (intercepts, variances) = np.zeros((len(names),) * 2), np.zeros((2, len(names)))
    for place, name in enumerate(names):
        node, row = network[name], _row(network, name, states)
        if name in do:
            intercepts[place] = do[name]
            continue
        intercepts[place], variances[place] = node.coefficients[row, 0], node.variances[row]
        for parent, slope in zip(node.continuous_parents, node.coefficients[row, 1:], strict=True):
            slopes[place, names.index(parent)] = slope
    reach = np.linalg.inv(np.eye(len(names)) - slopes)
    return reach @ intercepts, reach * variances @ reach.T
