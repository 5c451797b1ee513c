"""SCIP, set up for networks."""

from collections.abc import Mapping
from typing import Any

import pyscipopt

from dagsmith.runtime.errors import InputError, unknown_name

_DEFAULTS = {
    "misc/catchctrlc": False,
    # SCIP cannot see the acyclicity constraint, so its own arguments from symmetry are void.
    "misc/usesymmetry": 0,
    "misc/allowstrongdualreds": False,
    "misc/scaleobj": False,
    "constraints/components/maxprerounds": 0,
    "presolving/maxrestarts": 0,
    "presolving/maxrounds": 0,
    "separating/maxstallroundsroot": 5,
    "separating/maxrounds": 3,
    "separating/gomory/freq": 0,
    "separating/zerohalf/freq": 0,
    "branching/relpscost/maxreliable": 2,
    "branching/relpscost/initcand": 12,
    "branching/relpscost/maxlookahead": 4,
    "branching/relpscost/inititer": 30,
}
_GUARDED = (
    "numerics/",
    "misc/",
    "constraints/",
    "reoptimization/",
    "exact/",
    "limits/objectivestop",
)


def new_model(parameters: Mapping[str, bool | float | str]) -> Any:
    model = pyscipopt.Model()
    model.hideOutput()
    model.setHeuristics(pyscipopt.SCIP_PARAMSETTING.OFF)
    model.setSeparating(pyscipopt.SCIP_PARAMSETTING.OFF)
    model.setParams(_DEFAULTS)
    known = model.getParams() if parameters else {}
    for name, value in parameters.items():
        if name not in known:
            raise unknown_name("solver parameter", name, known)
        if name.startswith(_GUARDED):
            raise InputError(f"the solver parameter {name} cannot be set: the proof rests on it")
        try:
            model.setParam(name, _typed(value, known[name]))
        except ValueError, TypeError, KeyError, OverflowError:
            raise InputError(f"the solver parameter {name} cannot be {value!r}") from None
    return model


def _typed(value: bool | float | str, default: bool | float | str) -> bool | float | str:
    """The command line gives every value as text."""
    if isinstance(value, str) and isinstance(default, bool):
        return {"true": True, "false": False}[value.lower()]
    return type(default)(value) if isinstance(value, str) else value
