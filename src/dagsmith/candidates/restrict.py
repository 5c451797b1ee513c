"""Holding a given table to the user's knowledge."""

import dataclasses

import numpy as np

from dagsmith.candidates.table import NO_PARENT, Families, ScoreTable
from dagsmith.knowledge.rules import ParentRules
from dagsmith.runtime.errors import InputError


def restrict(table: ScoreTable, rules: ParentRules) -> ScoreTable:
    """The table without the sets that break the rules."""
    kept = tuple(_obedient(table.families[child], child, rules) for child in range(rules.size))
    for name, families in zip(table.names, kept, strict=True):
        if not len(families.scores):
            raise InputError(f"none of the listed parent sets of {name!r} obeys the knowledge")
    return dataclasses.replace(table, families=kept)


def _obedient(families: Families, child: int, rules: ParentRules) -> Families:
    required, parents = rules.required[child], families.parents
    free = np.append(rules.optional_parents(child), True)  # NO_PARENT indexes the last entry.
    if free.sum() == rules.size and parents.shape[1] <= rules.limit_of(child):
        return families
    free[list(required)] = True
    obeys = (
        ((parents != NO_PARENT).sum(axis=1) <= rules.limit_of(child))
        & (np.isin(parents, required).sum(axis=1) == len(required))
        & free[parents].all(axis=1)
    )
    return Families(families.scores[obeys], parents[obeys])
