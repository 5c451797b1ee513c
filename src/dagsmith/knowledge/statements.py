"""The kinds of statement, and turning each from what users write into one canonical form."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple, TypedDict

import numpy as np

from dagsmith.graph.pairs import Name, Pair, as_name, as_pairs
from dagsmith.knowledge.linear import Linear
from dagsmith.runtime.errors import InputError, check_count, unknown_name

Arcs = Iterable[Iterable[Name]]


class Statements(TypedDict, total=False):
    require: Arcs
    forbid: Arcs
    adjacent: Arcs
    not_adjacent: Arcs
    ancestor: Arcs
    not_ancestor: Arcs
    before: Arcs
    tiers: Iterable[Iterable[Name]]
    independent: Iterable[Any]
    polytree: bool
    chordal: bool
    max_parents: int | None
    parent_limits: Mapping[Name, int]
    max_arcs: int | None
    linear: Iterable[Linear]


class Independence(NamedTuple):
    x: tuple[str, ...]
    y: tuple[str, ...]
    given: tuple[str, ...] = ()

    def __str__(self) -> str:
        given = f" given {', '.join(self.given)}" if self.given else ""
        return f"{', '.join(self.x)} is independent of {', '.join(self.y)}{given}"


def _as_list(what: str, given: object) -> list[Any]:
    if isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable):
        raise InputError(f"{what} must be a list, not {given!r:.80}")
    return list(given)


def _as_names(what: str, given: object) -> tuple[str, ...]:
    names = [given] if isinstance(given, str | int) else _as_list(what, given)
    return tuple(sorted(set(map(as_name, names))))


def _as_unordered(what: str, given: object) -> tuple[Pair, ...]:
    return tuple(sorted({(min(pair), max(pair)) for pair in as_pairs(what, given)}))


def _as_tiers(given: object) -> tuple[tuple[str, ...], ...]:
    tiers = [_as_names("a tier", _as_list("each tier", tier)) for tier in _as_list("tiers", given)]
    seen: set[str] = set()
    for tier in tiers:
        if twice := seen.intersection(tier):
            raise InputError(f"{min(twice)!r} is in more than one tier")
        seen.update(tier)
    return tuple(filter(None, tiers))


def _as_independence(given: object) -> Independence:
    if isinstance(given, Mapping):
        for key in given.keys() - Independence._fields:
            raise unknown_name("key of an independence", key, Independence._fields)
        parts = [given.get(key, ()) for key in Independence._fields]
    else:
        parts = _as_list("an independence", given)
    groups = [_as_names("part of an independence", part) for part in parts]
    if len(groups) not in (2, 3) or not all(groups[:2]):
        raise InputError(f"an independence has x, y and perhaps given, unlike {given!r:.80}")
    names = [name for group in groups for name in group]
    if len(set(names)) < len(names):
        raise InputError(f"{max(names, key=names.count)!r} is in two parts of one independence")
    return Independence(*groups)


def _as_switch(what: str, given: object) -> bool:
    if not isinstance(given, bool | np.bool_):
        raise InputError(f"{what} must be true or false, not {given!r:.80}")
    return bool(given)


def _as_limit(what: str, given: Any) -> int | None:
    if given is not None:
        check_count(what, given)
    return None if given is None else int(given)


def _as_parent_limits(given: object) -> tuple[tuple[str, int], ...]:
    if not isinstance(given, Mapping):
        raise InputError(f"parent_limits must map names to numbers, unlike {given!r:.80}")
    for name, limit in given.items():
        check_count(f"the parent limit of {name!r}", limit)
    return tuple(sorted((as_name(name), int(limit)) for name, limit in given.items()))


def _as_linear(given: object) -> tuple[Linear, ...]:
    constraints = [given] if isinstance(given, Linear) else _as_list("linear", given)
    if strangers := [each for each in constraints if not isinstance(each, Linear)]:
        raise InputError(f"linear takes constraints made with Linear, not {strangers[0]!r}")
    return tuple(constraints)


PAIR_KINDS = ("require", "forbid", "ancestor", "not_ancestor", "before")
UNORDERED_KINDS = ("adjacent", "not_adjacent")

# By kind: what makes it canonical, and what stands for no statement.
READERS: dict[str, tuple[Callable[[Any], Any], object]] = {
    **{kind: (partial(as_pairs, kind), ()) for kind in PAIR_KINDS},
    **{kind: (partial(_as_unordered, kind), ()) for kind in UNORDERED_KINDS},
    "tiers": (_as_tiers, ()),
    "independent": (
        lambda given: tuple(sorted(set(map(_as_independence, _as_list("independent", given))))),
        (),
    ),
    **{kind: (partial(_as_switch, kind), False) for kind in ("polytree", "chordal")},
    **{kind: (partial(_as_limit, kind), None) for kind in ("max_parents", "max_arcs")},
    "parent_limits": (_as_parent_limits, {}),
    "linear": (_as_linear, ()),
}
