"""The Bayesian Interchange Format, version 0.15, with the `|` that later programs added."""

import re
from collections.abc import Iterator
from itertools import product

import numpy as np

from dagsmith.formats.aliases import identifiers_or_numbers, node_identifiers
from dagsmith.formats.networks.disguise import Disguise
from dagsmith.formats.networks.draft import Draft, shaped
from dagsmith.formats.networks.masking import glimpse, masked, names_in, skip_blanks, unmasked
from dagsmith.formats.networks.numerals import is_number, parse_numbers, spell_rows
from dagsmith.formats.places import at_offset, fault
from dagsmith.formats.remarks import spell_remarks
from dagsmith.network.network import Network
from dagsmith.runtime.arrays import Floats
from dagsmith.runtime.errors import InputError

# A comment or a property that is never closed runs to the end, so nothing is scanned twice.
_IGNORED = re.compile(
    r'"(?P<string>[^"\n]*+)"|//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)'
    r'|property(?<![^\s{;]property)(?=[\s"])\s*+(?![,(){}|])(?:"[^"\n]*+"|[^;])*+;?'
)
_KEYWORD = re.compile(r"(network|variable|probability)\b")
_KEYWORD_ON_A_LINE = re.compile(rf"\n[ \t]*+{_KEYWORD.pattern}")
_OPENING = re.compile(rf"{_KEYWORD.pattern}([^{{}};]*+)\{{")
_TYPE = re.compile(r"\s*+type\s++discrete\s*+\[\s*+([0-9]{1,18})\s*+\]\s*+\{([^{};]*+)\}[\s;]*+\}")
_FAMILY = re.compile(r"\s*+\(([^()]*+)\)\s*+")


def parse(text: str) -> Network:
    draft = Draft(text)
    text = masked(text, _IGNORED).replace(",", " ")  # Commas are optional everywhere.
    for opening, end in list(_declare_variables(text, draft)):
        with at_offset(text, opening.start()):
            family = _FAMILY.fullmatch(opening[2])
            names = names_in(family[1].replace("|", " ")) if family else []
            if not names:
                raise InputError("expected probability ( child | parents )")
            name, *parents = names
            shape = draft.reserve(name, parents)
        block = _Block(name, {parent: draft.states(parent) for parent in parents}, shape)
        draft.add_table(name, parents, block.read(text, opening.end(), end))
    return draft.finish()


def _declare_variables(text: str, draft: Draft) -> Iterator[tuple[re.Match[str], int]]:
    """Yields the opening and the end of each probability block, which may precede its variables."""
    offset = skip_blanks(text, 0)
    while offset < len(text):
        if not _KEYWORD.match(text, offset):
            # The format allows any text between blocks.
            if following := _KEYWORD_ON_A_LINE.search(text, offset):
                offset = following.start(1)
            elif draft.variables:
                return
        opening = _OPENING.match(text, offset)
        if not opening:
            expected = "expected a network, variable or probability block"
            raise fault(text, offset, f"{expected}, not {glimpse(text, offset)}")
        if opening[1] == "variable":
            with at_offset(text, offset):
                end = _declare(opening[2], _TYPE.match(text, opening.end()), draft)
        else:
            end = text.find("}", opening.end())
            if end < 0 or text.find("{", opening.end(), end) >= 0:
                raise fault(text, offset, f"this {opening[1]} block is never closed")
            if opening[1] == "probability":
                yield opening, end
        offset = skip_blanks(text, end + 1)


def _declare(head: str, body: re.Match[str] | None, draft: Draft) -> int:
    names = names_in(head)
    if len(names) != 1 or not body:
        raise InputError("expected variable NAME { type discrete [ COUNT ] { STATES }; }")
    states = names_in(body[2])
    if len(states) != int(body[1]):
        raise InputError(
            f"{names[0]!r} declares {body[1]} states and lists {len(states)}; "
            "a state with a space or a comma needs double quotes"
        )
    draft.declare(names[0], states)
    return body.end() - 1


class _Block:
    """One probability block. A row for a configuration wins over a `table` or a `default`."""

    def __init__(
        self, name: str, parents: dict[str, dict[str, int]], shape: tuple[int, int]
    ) -> None:
        self.name, self.parents, self.shape = name, parents, shape
        self.rows: dict[int, None] = {}
        self.words: list[str] = []
        self.fallbacks: dict[str, Floats] = {}

    def read(self, text: str, start: int, end: int) -> Floats:
        offset = start
        try:
            for statement in text[start:end].split(";"):
                head, bracket, numbers = statement.partition(")")
                if bracket:
                    self._read_row(head, numbers.split())
                elif words := statement.split():
                    self._read_fallback(words[0], words[1:])
                offset += len(statement) + 1
        except InputError as error:
            raise fault(text, skip_blanks(text, offset), error) from None
        try:
            return self._table()
        except InputError as error:
            # The numbers are parsed in bulk, so a stray word has to be looked for again.
            stray = next((word for word in self.words if not is_number(word)), "")
            place = re.compile(rf"[\s)]({re.escape(stray)})[\s;}}]").search(text, start, end + 1)
            raise fault(text, place.start(1) if stray and place else start, error) from None

    def _read_row(self, head: str, words: list[str]) -> None:
        before, bracket, inside = head.partition("(")
        labels = names_in(inside)
        if before.strip() or not bracket or len(labels) != len(self.parents):
            raise InputError(f"expected a state in brackets for each parent of {self.name!r}")
        row = 0
        for label, (parent, states) in zip(labels, self.parents.items(), strict=True):
            if label not in states:
                raise InputError(f"{label!r} is not a state of {parent!r}")
            row = row * len(states) + states[label]
        if row in self.rows:
            raise InputError(f"{self.name!r} has a second row for ({', '.join(labels)})")
        if len(words) != self.shape[1]:
            raise InputError(
                f"a row of {self.name!r} needs {self.shape[1]} numbers, and has {len(words)}"
            )
        self.rows[row] = None
        self.words += words

    def _read_fallback(self, keyword: str, words: list[str]) -> None:
        if keyword not in ("table", "default"):
            raise InputError(f"expected table, default or (states), not {unmasked(keyword)[:40]!r}")
        if keyword in self.fallbacks:
            raise InputError(f"{self.name!r} has a second {keyword}")
        rows, width = self.shape
        # In a table the child changes slowest, unlike in every other format.
        shape = (width, rows if keyword == "table" else 1)
        self.fallbacks[keyword] = shaped(self.name, parse_numbers(words), shape).T

    def _table(self) -> Floats:
        fallback = self.fallbacks.get("table", self.fallbacks.get("default"))
        if fallback is None and len(self.rows) < self.shape[0]:
            wanted = f"row for ({self._first_missing()})" if self.parents else "table"
            raise InputError(f"{self.name!r} has no {wanted}, and no default")
        if fallback is not None and not self.rows:
            return np.broadcast_to(fallback, self.shape)
        table = np.empty(self.shape)
        if fallback is not None:
            table[:] = fallback
        table[list(self.rows)] = parse_numbers(self.words).reshape(-1, self.shape[1])
        return table

    def _first_missing(self) -> str:
        configurations = enumerate(product(*self.parents.values()))
        return next(", ".join(labels) for row, labels in configurations if row not in self.rows)


def spell(network: Network) -> str:
    disguise = Disguise(network, node_identifiers, identifiers_or_numbers)
    nodes = disguise.tables("BIF")
    lines = ["network unknown {", "}"]
    for name, node in nodes.items():
        kind = f"  type discrete [ {len(node.states)} ] {{ {', '.join(node.states)} }};"
        lines += [f"variable {name} {{", kind, "}"]
    for name, node in nodes.items():
        family = f"{name} | {', '.join(node.parents)}" if node.parents else name
        lines.append(f"probability ( {family} ) {{")
        # Programs disagree on the order within a flat table, and agree on labelled rows.
        configurations = product(*(nodes[parent].states for parent in node.parents))
        for labels, row in zip(configurations, spell_rows(node.table, ", "), strict=True):
            lines.append(f"  ({', '.join(labels)}) {row};" if labels else f"  table {row};")
        lines.append("}")
    return "\n".join([*lines, *spell_remarks(disguise.remarks, "//"), ""])
