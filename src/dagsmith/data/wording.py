"""Lists and counts as they appear in notes and errors."""

from collections.abc import Iterable

_MOST_LISTED = 8


def listed(items: Iterable[str]) -> str:
    """The first few items, and how many more there are."""
    every = list(items)
    rest = len(every) - _MOST_LISTED
    return ", ".join(every[:_MOST_LISTED]) + (f" and {rest:,} more" if rest > 0 else "")


def quoted(names: Iterable[str]) -> str:
    """The first few names, in quotes."""
    return listed(repr(name) for name in names)


def counted(count: int, noun: str) -> str:
    """`1 row` or `2 rows`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
