"""MINOBS: memetic search over orders with the insert neighbourhood (Lee and van Beek 2017)."""

import functools
import math
from collections import deque
from dataclasses import dataclass
from statistics import fmean
from typing import ClassVar

import numpy as np

from dagsmith.runtime.arrays import Ints
from dagsmith.runtime.errors import InputError, check_amount, check_count
from dagsmith.runtime.run import Run
from dagsmith.search.order.space import OrderSpace
from dagsmith.search.order.state import Ranked
from dagsmith.search.order.walker import Walker
from dagsmith.search.problem import EVERY_KIND, TIE, Incumbent, Problem


@dataclass(frozen=True)
class Minobs:
    """The defaults are the published ones.

    A mutation swaps `mutation_power` pairs for each variable, rounded up. When the mean score
    has moved by less than the fraction `tolerance` in `lookahead` generations, all but the best
    `survivors` are drawn afresh.
    """

    name: ClassVar[str] = "minobs"
    enforces: ClassVar[frozenset[str]] = EVERY_KIND

    population: int = 20
    crossovers: int = 20
    mutations: int = 6
    mutation_power: float = 0.01
    lookahead: int = 32
    tolerance: float = 0.001
    survivors: int = 4

    def __post_init__(self) -> None:
        check_count("population", self.population, least=2)
        check_count("crossovers", self.crossovers)
        check_count("mutations", self.mutations)
        check_amount("mutation_power", self.mutation_power)
        check_count("lookahead", self.lookahead, least=1)
        check_amount("tolerance", self.tolerance, allow_zero=True)
        check_count("survivors", self.survivors, least=1)
        if not self.crossovers + self.mutations:
            raise InputError("a generation needs at least one crossover or mutation")

    def search(self, problem: Problem, run: Run, best: Incumbent) -> None:
        space = OrderSpace(problem, run, best)
        climbed = functools.partial(space.improve, Walker.climb)
        population = climbed(space.first_orders(self.population))
        fitness: deque[float] = deque(maxlen=self.lookahead + 1)
        while space.goes_on:
            population = space.price(population)
            population = self._select(
                population + climbed(self._breed(population, space.generator))
            )
            fitness.append(fmean(member.score for member in population))
            stagnant = abs(fitness[-1] - fitness[0]) < self.tolerance * abs(fitness[0])
            if stagnant and len(fitness) > self.lookahead:
                del population[self.survivors :]
                population += climbed(space.random_orders(self.population - len(population)))
                fitness.clear()

    def _breed(self, population: list[Ranked], generator: np.random.Generator) -> list[Ints]:
        offspring = []
        for _ in range(self.crossovers):
            first, second = generator.permutation(len(population))[:2]
            offspring.append(
                crossover(population[first].order, population[second].order, generator)
            )
        for _ in range(self.mutations):
            order = population[generator.integers(len(population))].order.copy()
            swaps = math.ceil(len(order) * self.mutation_power)
            for left, right in generator.integers(len(order), size=(swaps, 2)):
                order[left], order[right] = order[right], order[left]
            offspring.append(order)
        return offspring

    def _select(self, members: list[Ranked]) -> list[Ranked]:
        """The best members. Those that repeat a score go first, while there are too many."""
        spare = len(members) - self.population
        kept: list[Ranked] = []
        for member in sorted(members, key=lambda member: -member.score):
            if spare > 0 and kept and kept[-1].score - member.score <= TIE:
                spare -= 1
            else:
                kept.append(member)
        return kept[: self.population]


def crossover(first: Ints, second: Ints, generator: np.random.Generator) -> Ints:
    """Order-based: a random half keep their places in `first`, and the rest follow `second`."""
    moves = generator.random(len(first)) < 0.5
    child = first.copy()
    child[moves[first]] = second[moves[second]]
    return child
