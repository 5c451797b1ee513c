"""Independent rows from a network, under evidence and interventions."""

import math

import numpy as np

from dagsmith.data.cells import code_type
from dagsmith.network.evidence import Evidence
from dagsmith.network.exact.layout import lay_out
from dagsmith.network.model import Model
from dagsmith.network.sampling import Draws, draw_rows
from dagsmith.runtime.errors import InputError
lazy from dagsmith.network.exact.job import DRAW
lazy from dagsmith.network.exact.solver import solve
lazy from dagsmith.network.querying import TOO_LARGE

_CELLS_A_BLOCK = 2**19


def generate(model: Model, evidence: Evidence, rows: int, seed: int) -> Draws:
    generator = np.random.default_rng(seed)
    if not evidence.given:
        return draw_rows(model, rows, generator, {}, evidence.forced)[0]
    # The ancestors of the evidence are drawn from their exact posterior, and the rest from them.
    layout, held, parts = lay_out(model), evidence.forced_places, []
    for count in (1, *np.diff([*range(1, rows, _CELLS_A_BLOCK // len(model.nodes) + 1), rows])):
        cells, key = np.repeat(evidence.cells(), count, axis=1), int(generator.integers(2**62))
        job = solve(layout, cells, DRAW, forced=held, seed=key)
        if math.isnan(job.log_evidence[0]):
            raise InputError(f"rows cannot be drawn under this evidence: {TOO_LARGE}")
        if job.log_evidence[0] == -math.inf:
            raise evidence.impossible()
        parts.append(cells[~np.isnan(cells[:, 0])])
    names = [name for name, cell in zip(model.order, cells[:, 0], strict=True) if cell == cell]
    known = {
        name: values.astype(code_type(len(model.states(name))) if model.states(name) else float)
        for name, values in zip(names, np.hstack(parts), strict=True)
    }
    return draw_rows(model, rows, generator, {}, known)[0]
