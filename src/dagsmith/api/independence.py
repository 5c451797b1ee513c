"""One test of conditional independence."""

import dataclasses
from collections.abc import Iterable
from typing import Any, Unpack

import numpy as np

from dagsmith.api.arguments import as_table
from dagsmith.criteria.independence.bound import Verdict
from dagsmith.criteria.independence.settings import BAYES_FACTOR, TestLike, resolve_test
from dagsmith.data.discretise import Discretiser
from dagsmith.data.matrix import to_matrix
from dagsmith.data.read import Reading
from dagsmith.graph.pairs import Name, as_name
from dagsmith.learning.options import ScoreOptions
from dagsmith.runtime.errors import InputError


def independence_test(
    data: Any,
    x: Name,
    y: Name,
    given: Name | Iterable[Name] = (),
    *,
    test: TestLike = None,
    alpha: float | None = None,
    iss: float | None = None,
    discretise: str | None = None,
    bins: int | None = None,
    **reading: Unpack[Reading],
) -> Verdict:
    """Test whether the columns `x` and `y` are independent given others.

    The options are those of `learn`. A row counts if none of the columns named is missing in it.
    """
    others = [given] if isinstance(given, str | int) else given
    names = [as_name(x), as_name(y), *dict.fromkeys(map(as_name, others))]
    if len(set(names)) < len(names):
        raise InputError(f"{max(names, key=names.count)!r} is in more than one of x, y and given")
    if iss is not None and str(test).lower() != BAYES_FACTOR:
        raise InputError(f"iss is a setting of the test {BAYES_FACTOR}")
    table = as_table(data, reading)
    for name in names:
        if table[name].kind == "ignored":
            raise InputError(f"column {name!r} is no variable; describe says why")
    # A user's own function may look at any column.
    named = dataclasses.replace(table, columns=tuple(table[name] for name in names))
    available = named.complete_rows()
    if callable(getattr(test, "function", test)):
        whole = table.take(np.flatnonzero(~named.is_incomplete))
        available = dataclasses.replace(whole, notes=available.notes)
    table = ScoreOptions(test=test or "g2", discretiser=Discretiser(discretise, bins)).prepare(
        available
    )
    matrix = to_matrix(table)
    settings = resolve_test(test, matrix, alpha=alpha, iss=iss)
    first, second, *rest = map(matrix.names.index, names)
    verdict = settings.bind(matrix).verdict(first, second, sorted(rest))
    return dataclasses.replace(verdict, test_description=settings.description, notes=table.notes)
