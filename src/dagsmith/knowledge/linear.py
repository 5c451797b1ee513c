"""Linear constraints on which arcs are present."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real

from dagsmith.graph.pairs import Pair, as_pairs, spell_path
from dagsmith.runtime.errors import InputError

# Sums of weights such as 0.1 are not exact.
_ROUNDING = 1e-9


@dataclass(frozen=True, init=False)
class Linear:
    """The weights of the (parent, child) arcs that are present add up to within the limits."""

    weights: tuple[tuple[Pair, float], ...]
    at_least: float
    at_most: float

    def __init__(
        self,
        weights: Mapping[Pair, float],
        *,
        at_least: float = -math.inf,
        at_most: float = math.inf,
    ) -> None:
        if not isinstance(weights, Mapping):
            raise InputError(f"weights map (parent, child) pairs to numbers, unlike {weights!r}")
        for number in (*weights.values(), at_least, at_most):
            if not isinstance(number, Real) or math.isnan(number):
                raise InputError(f"a linear constraint is made of numbers, not {number!r}")
        if not all(map(math.isfinite, weights.values())):
            raise InputError("the weights of a linear constraint must be finite")
        if at_least > at_most:
            raise InputError(f"no sum is at least {at_least:g} and at most {at_most:g}")
        pairs = [(as_pairs("weights", [arc])[0], float(value)) for arc, value in weights.items()]
        object.__setattr__(self, "weights", tuple(sorted(pairs)))
        object.__setattr__(self, "at_least", float(at_least))
        object.__setattr__(self, "at_most", float(at_most))

    def __str__(self) -> str:
        terms = " + ".join(f"{weight:g} [{spell_path(arc)}]" for arc, weight in self.weights)
        return f"{self.at_least:g} <= {terms or 0} <= {self.at_most:g}"


def is_between(total: float, at_least: float, at_most: float) -> bool:
    return at_least - _ROUNDING <= total <= at_most + _ROUNDING
