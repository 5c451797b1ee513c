import math
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from dagsmith import DiscreteNode, GaussianNode, InputError, Network, read_network
from tests.network import joint

CASES = Path(__file__).parents[1] / "cases"
SHAPES = [(7, 0), (0, 6), (4, 4)]


def random_questions(discrete, continuous, count=60):
    for seed in range(count):
        generator = np.random.default_rng(seed)
        network = joint.random_network(generator, discrete, continuous, zeros=0.2)
        do = joint.random_findings(generator, network, 0.12)
        given = joint.random_findings(generator, network, 0.3)
        given = {name: value for name, value in given.items() if name not in do}
        targets = generator.permutation(network.order)[: generator.integers(1, 5)].tolist()
        yield network, targets, given, do, list(joint.components(network, given, do))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("is_joint", [False, True])
def test_posteriors_are_those_of_the_whole_joint(shape, is_joint):
    for network, targets, given, do, parts in random_questions(*shape):
        total = sum(weight for _, weight, _ in parts)
        if total == 0:
            with pytest.raises(InputError, match="impossible"):
                network.query(targets, given, do, joint=is_joint)
            continue
        answer = network.query(targets, given, do, joint=is_joint)
        assert answer.method == "exact"
        assert answer.log_evidence == approx(math.log(total), abs=1e-9)
        for name in targets:
            for key, value in joint.marginal(parts, network, name).items():
                assert answer[name][key] == approx(value, abs=1e-9)
        discrete = [name for name in targets if network.states(name)]
        for states, share in (answer.joint or {}).items():
            fitting = (w for each, w, _ in parts if tuple(map(each.get, discrete)) == states)
            assert share == approx(sum(fitting) / total, abs=1e-9)
        for one, row in (answer.covariance or {}).items():
            for other, value in row.items():
                assert value == approx(joint.covariance_of(parts, one, other), abs=1e-9)
        assert (answer.joint is not None) == (is_joint and bool(discrete))


@pytest.mark.parametrize("shape", SHAPES)
def test_the_explanation_is_the_likeliest(shape):
    for network, _, given, do, parts in random_questions(*shape):
        values, weight, _ = max(parts, key=lambda part: part[1])
        if weight > 0:
            found = network.explain(given, do)
            assert found.probability == approx(weight / sum(part[1] for part in parts))
            assert found.values == approx({name: values[name] for name in found.values})
            assert found.values.keys() == set(network.order) - given.keys() - do.keys()


@pytest.mark.parametrize("shape", SHAPES)
def test_sampling_is_within_its_stated_errors(shape):
    for network, targets, given, do, parts in random_questions(*shape, count=12):
        if sum(weight for _, weight, _ in parts) > 1e-4:
            answer = network.query(targets, given, do, method="sampling", samples=20_000)
            for name in targets:
                truth = joint.marginal(parts, network, name)
                for key, error in answer.errors[name].items():
                    assert answer[name][key] == approx(truth[key], abs=5 * error + 1e-9)


def test_interventions_and_impossible_evidence():
    network = read_network(CASES / "n09_queries.bif")
    assert network.query("U", {"X": "t"})["U"]["t"] == approx(8 / 11)
    cut = network.query(do={"X": "t"})
    assert (cut["U"]["t"], cut["Y"]["t"]) == approx((0.4, 0.8))
    assert network.query("Z", {"Y": "t"})["Z"]["t"] == approx(0.5)
    for target in "YZ":
        with pytest.raises(InputError, match="impossible: U=t, X=f"):
            network.query(target, {"U": "t", "X": "f"})


def test_evidence_is_by_label():
    network = read_network(CASES / "n07_rounded.bif")
    for zero in (0, "0", 0.0):
        assert network.query("Y", {"X": zero})["Y"]["0"] == approx(0.1, abs=1e-3)
    with pytest.raises(InputError, match="did you mean 'yes'"):
        read_network(CASES / "n01_table_on_child.bif").query("A", {"C": "yse"})


def test_thousands_of_findings_do_not_underflow():
    noisy = np.array([[0.999, 0.001], [0.001, 0.999]])
    leaves = [DiscreteNode(f"L{each}", ("a", "b"), ("R",), noisy) for each in range(2001)]
    network = Network([DiscreteNode("R", ("a", "b"), (), np.array([[0.5, 0.5]])), *leaves])
    answer = network.query("R", {f"L{each}": "ab"[each > 1000] for each in range(2001)})
    assert answer["R"]["a"] == approx(0.999)
    assert answer.log_evidence == approx(1000 * math.log(0.999 * 0.001) + math.log(0.5))


def test_an_outlier_still_picks_its_group():
    group = DiscreteNode("G", ("a", "b"), (), np.array([[0.5, 0.5]]))
    size = GaussianNode("X", (), np.array([[0.0], [1.0]]), np.ones(2), ("G",))
    assert Network([group, size]).query("G", {"X": 1e4})["G"] == {"a": 0, "b": 1}


def grid(side):
    generator, nodes = np.random.default_rng(0), []
    for row in range(side):
        for column in range(side):
            parents = (f"{row - 1} {column}",) * (row > 0) + (f"{row} {column - 1}",) * (column > 0)
            table = generator.dirichlet([3, 3], 2 ** len(parents))
            nodes.append(DiscreteNode(f"{row} {column}", ("a", "b"), parents, table))
    return Network(nodes)


def test_a_question_too_large_is_sampled_and_says_so():
    network, given = grid(32), {"31 31": "a"}
    answer = network.query("30 31", given, samples=2000)
    assert answer.method == "sampling"
    assert 0 < answer.errors["30 31"]["a"] < 0.02
    assert "estimates" in answer.notes[0]
    assert network.query("1 1").method == "exact"
    with pytest.raises(InputError, match="exact inference would need"):
        network.query("30 31", given, method="exact")
