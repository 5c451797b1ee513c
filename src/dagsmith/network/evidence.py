"""What is observed, and what is set by an intervention."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from dagsmith.graph.pairs import as_name
from dagsmith.network.answer import Value
from dagsmith.network.model import Model
from dagsmith.runtime.arrays import Floats
from dagsmith.runtime.errors import InputError

Findings = Mapping[Any, Any] | None


@dataclass(frozen=True)
class Evidence:
    """By name: the number of a state, or a continuous node's value."""

    model: Model
    given: dict[str, float]
    forced: dict[str, float]

    @classmethod
    def read(cls, model: Model, given: Findings, do: Findings) -> Self:
        evidence = cls(model, _codes(model, "given", given), _codes(model, "do", do))
        for name in sorted(evidence.given.keys() & evidence.forced.keys()):
            raise InputError(f"{name!r} cannot be both observed and set by an intervention")
        return evidence

    @property
    def forced_places(self) -> list[int]:
        return [self.model.places[name] for name in self.forced]

    def cells(self) -> Floats:
        """As one row for the solver."""
        cells = np.full((len(self.model.nodes), 1), np.nan)
        for name, code in (self.given | self.forced).items():
            cells[self.model.places[name], 0] = code
        return cells

    def labels(self, codes: Mapping[str, float]) -> dict[str, Value]:
        return {name: self.model.variables[name].label(code) for name, code in codes.items()}

    def impossible(self) -> InputError:
        stated = ", ".join(f"{name}={label}" for name, label in self.labels(self.given).items())
        setting = " under the intervention" * bool(self.forced)
        return InputError(f"the evidence is impossible{setting}: {stated} has probability zero")


def _codes(model: Model, what: str, findings: Findings) -> dict[str, float]:
    if findings is None:
        return {}
    if not isinstance(findings, Mapping):
        raise InputError(f'{what} must be a dict such as {{"Smoker": "yes"}}, not {findings!r:.80}')
    named = ((model.graph.checked(as_name(name)), value) for name, value in findings.items())
    return {name: model.variables[name].code(value) for name, value in named}
