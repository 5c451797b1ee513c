"""What the tests of reading share."""

from pathlib import Path

CASES = Path(__file__).parents[1] / "cases"


def content(table):
    """Everything in a table but its notes, in a form that can be compared."""
    return [
        (column.name, column.kind, column.states, column.missing, column.values.tobytes())
        for column in table.columns
    ]


def by_name(table):
    return {column.name: column for column in table.columns}


def kinds(table):
    return [column.kind for column in table.columns]


def noted(table, *words):
    """Whether one note holds all the words."""
    return any(all(word in note for word in words) for note in table.notes)
