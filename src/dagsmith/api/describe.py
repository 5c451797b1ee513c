"""Saying how a table is read."""

from collections.abc import Iterable
from typing import Any

from dagsmith.api.arguments import source_reader
from dagsmith.data.table import Table
from dagsmith.runtime.errors import InputError
from dagsmith.views.description import Description


def describe(
    data: Any,
    *,
    header: bool = True,
    discrete: Iterable[str] = (),
    continuous: Iterable[str] = (),
    all_discrete: bool = False,
) -> Description:
    """The kind, states and missing cells of each column, as `learn` would read them."""
    table = source_reader(data, header, discrete, continuous, all_discrete)()
    if not isinstance(table, Table):
        raise InputError("only data can be described, and these are local scores")
    return Description.of(table)
