"""Names and pairs of names, as users give them and as messages show them."""

from collections.abc import Iterable, Mapping
from numbers import Integral

from dagsmith.runtime.errors import InputError

Name = str | int
Pair = tuple[str, str]


def as_name(given: object) -> str:
    """Whole numbers count as names: score files and frames often number their variables."""
    if type(given) is str:
        return given
    if isinstance(given, bool) or not isinstance(given, str | Integral):
        raise InputError(f"a name must be text, not {given!r}")
    return str(given)


def as_pairs(what: str, given: object) -> tuple[Pair, ...]:
    """Distinct pairs of different names, sorted."""
    pairs = set()
    for item in _items(what, given):
        names = item if type(item) is tuple else _items(what, item)
        if len(names) != 2:
            raise _not_pairs(what, item)
        first, second = map(as_name, names)
        if first == second:
            raise InputError(f"{what}: {spell_path((first, second))} joins a node to itself")
        pairs.add((first, second))
    return tuple(sorted(pairs))


def spell_path(names: Iterable[str]) -> str:
    return " -> ".join(names)


def _items(what: str, given: object) -> list[object]:
    # Text and mappings iterate too, and "AB" must not pass for the pair A, B.
    if isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable):
        raise _not_pairs(what, given)
    return list(given)


def _not_pairs(what: str, found: object) -> InputError:
    return InputError(f'{what} must be a list of pairs, such as [["A", "B"]]; found {found!r:.80}')
