"""A variable of a fitted network, and the cells that stand for its values."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real

import numpy as np

from dagsmith.data.bins import Bins
from dagsmith.data.numerals import POINT, read_numerals, state_name, undecorated
from dagsmith.data.spelling import tidy_label
from dagsmith.runtime.errors import InputError, unknown_name


@dataclass(frozen=True)
class Variable:
    """One without states is continuous."""

    name: str
    states: tuple[str, ...] = ()
    bins: Bins | None = None

    @property
    def takes_numbers(self) -> bool:
        return not self.states or self.bins is not None

    def state_of(self, label: str, numeral: str | None = None) -> int | None:
        """The state that a label names, if need be in another case or as the same `numeral`."""
        if label in self._exact:
            return self._exact[label]
        return self._loose.get(_loosely(label, numeral))

    def exact_states(self, labels: Sequence[str]) -> list[int] | None:
        """The state of each label, if all are spelt just as the states are."""
        states = [self._exact[label] for label in labels if label and label in self._exact]
        return states if len(states) == len(labels) else None

    def code(self, given: object) -> float:
        """The number of the state that a user names, or the value of a continuous variable."""
        label = str(given)
        if (state := self.state_of(label)) is not None:
            return state
        if not self.takes_numbers:
            raise unknown_name(f"state of {self.name!r}:", label, self.states)
        is_number = isinstance(given, Real) and not isinstance(given, bool)
        numeral = label if is_number else read_numerals([undecorated(label.strip())]).plain[0]
        if numeral is None or not math.isfinite(number := float(numeral)):
            other = f" or one of {', '.join(self.states)}" if self.states else ""
            raise InputError(f"{self.name!r} takes a finite number{other}, not {label!r}")
        return float(self.bins.codes(np.array([number]))[0]) if self.bins else number

    def label(self, code: float) -> str | float:
        return self.states[int(code)] if self.states else float(code)

    @cached_property
    def _exact(self) -> dict[str, int]:
        return {state: code for code, state in enumerate(self.states)}

    @cached_property
    def _loose(self) -> dict[str, int | None]:
        """None for a spelling that would fit two states."""
        found: dict[str, int | None] = {}
        for code, state in enumerate(self.states):
            key = _loosely(state)
            found[key] = None if key in found else code
        return found


def _loosely(label: str, numeral: str | None = None) -> str:
    label = tidy_label(label)
    numeral = numeral or POINT.plain(label)
    return state_name(numeral) if numeral else label.casefold()
