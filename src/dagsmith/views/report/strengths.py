"""The rows of a report's table of arc strengths."""

from typing import NamedTuple

from dagsmith.views.pictures.subject import Subject

_WEAKEST_LISTED = 0.05


class Strength(NamedTuple):
    tail: str
    head: str
    strength: float
    direction: float | None
    is_kept: bool


def strengths_of(subject: Subject) -> list[Strength]:
    """The graph's arcs, and a bootstrap's other pairs in their likelier direction."""
    kept, found = subject.weights or {}, subject.bootstrap
    direction = found.direction if found else {}
    rows = {
        frozenset(arc): Strength(*arc, weight, direction.get(arc), True)
        for arc, weight in kept.items()
    }
    for arc, strength in found.strength.items() if found else ():
        if strength >= _WEAKEST_LISTED and direction[arc] >= direction.get(arc[::-1], 0):
            rows.setdefault(frozenset(arc), Strength(*arc, strength, direction[arc], False))
    return sorted(rows.values(), key=lambda row: (-row.strength, row.tail, row.head))
