"""One test of conditional independence."""

import dataclasses
from collections.abc import Iterable
from typing import Any, Unpack

from dagsmith.api.arguments import as_table
from dagsmith.criteria.independence.bound import Verdict
from dagsmith.criteria.independence.settings import BAYES_FACTOR, TestLike, resolve_test
from dagsmith.data.matrix import to_matrix
from dagsmith.data.read import Reading
from dagsmith.graph.pairs import Name, as_name
from dagsmith.runtime.errors import InputError, unknown_name


def independence_test(
    data: Any,
    x: Name,
    y: Name,
    given: Name | Iterable[Name] = (),
    *,
    test: TestLike = None,
    alpha: float | None = None,
    iss: float | None = None,
    **reading: Unpack[Reading],
) -> Verdict:
    """Test whether the columns `x` and `y` are independent given others.

    The options are those of `learn`. Only the columns named need be complete and of one kind.
    """
    others = [given] if isinstance(given, str | int) else given
    names = [as_name(x), as_name(y), *dict.fromkeys(map(as_name, others))]
    if len(set(names)) < len(names):
        raise InputError(f"{max(names, key=names.count)!r} is in more than one of x, y and given")
    if iss is not None and str(test).lower() != BAYES_FACTOR:
        raise InputError(f"iss is a setting of the test {BAYES_FACTOR}")
    table = as_table(data, reading)
    columns = {column.name: column for column in table.columns}
    for name in names:
        if name not in columns:
            raise unknown_name("column", name, columns)
        if columns[name].kind == "ignored":
            raise InputError(f"column {name!r} is no variable; describe says why")
    # A user's own function may look at any column.
    wanted = (
        table.variables if callable(getattr(test, "function", test)) else map(columns.get, names)
    )
    matrix = to_matrix(dataclasses.replace(table, columns=tuple(filter(None, wanted))))
    settings = resolve_test(test, matrix, alpha=alpha, iss=iss)
    first, second, *rest = map(matrix.names.index, names)
    verdict = settings.bind(matrix).verdict(first, second, sorted(rest))
    return dataclasses.replace(verdict, test_description=settings.description, notes=table.notes)
