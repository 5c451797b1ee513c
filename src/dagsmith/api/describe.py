"""Saying how a table is read."""

from typing import Any, Unpack

from dagsmith.api.arguments import as_table
from dagsmith.data.read import Reading
from dagsmith.views.description import Description


def describe(
    data: Any,
    **reading: Unpack[Reading],
) -> Description:
    """The kind, states and missing cells of each column, as `learn` would read them."""
    return Description.of(as_table(data, reading))
