"""The intervals into which a numeric column is cut."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dagsmith.data.cells import code_type
from dagsmith.runtime.errors import InputError


@dataclass(frozen=True)
class Bins:
    """Bin i holds the numbers above `cuts[i - 1]` and up to `cuts[i]`. The end bins are open.

    `centres` has the mean of each bin's numbers, which stands for it where a number is needed.
    """

    cuts: tuple[float, ...]
    centres: tuple[float, ...]

    def __post_init__(self) -> None:
        is_finite = np.isfinite([*self.cuts, *self.centres]).all()
        rises = all(low < high for low, high in pairwise(self.cuts))
        if not (self.cuts and is_finite and rises and len(self.centres) == len(self.cuts) + 1):
            raise InputError("bins need finite, rising cuts, and one centre more than cuts")

    @property
    def labels(self) -> tuple[str, ...]:
        marks = [repr(float(cut)).removesuffix(".0") for cut in self.cuts]
        inner = (f"({low}, {high}]" for low, high in pairwise(marks))
        return (f"<={marks[0]}", *inner, f">{marks[-1]}")

    def codes(self, numbers: NDArray[Any]) -> NDArray[Any]:
        """The bin of each number, and -1 for NaN."""
        codes = np.searchsorted(self.cuts, numbers).astype(code_type(len(self.centres) + 1))
        codes[np.isnan(numbers)] = -1
        return codes
