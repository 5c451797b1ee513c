"""PC-stable (Spirtes, Glymour and Scheines 2000; Colombo and Maathuis 2014)."""

from dataclasses import dataclass

from dagsmith.search.independence.algorithm import ConstraintBased
from dagsmith.search.independence.skeleton import Skeleton


@dataclass(frozen=True)
class Pc(ConstraintBased):
    """Each size of separating set draws on the neighbours as they were before that size began."""

    name = "pc"

    def thin(self, skeleton: Skeleton) -> None:
        for size in skeleton.depths:
            neighbours = skeleton.joined.copy()
            # The end with fewer neighbours has fewer subsets, and so goes first.
            first = skeleton.smaller_side(neighbours)
            skeleton.separate(first, neighbours, size)
            skeleton.separate(skeleton.joined & ~first, neighbours, size, asked=neighbours)
            if skeleton.joined.sum(axis=1).max() <= size + 1:
                break
