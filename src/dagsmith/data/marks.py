"""The marks that stand for a missing cell: the usual ones, and those that a user names."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real
from typing import Self

import numpy as np

from dagsmith.data.cells import Cells, Labels, Numbers
from dagsmith.data.numerals import read_numerals, state_name
from dagsmith.data.spelling import tidy_label
from dagsmith.runtime.errors import InputError

Mark = str | float
MarksByColumn = Mapping[str, Mark | Iterable[Mark]] | Iterable[Sequence[Mark]]

_SIGNS = frozenset(
    {"?", "n/a", "n.a.", "<na>", "\\n"}
    | {"#n/a", "#na", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)
# Case matters here: Nan is a name, and Na is sodium.
_NOT_A_NUMBER = frozenset({"NaN", "nan", "NAN", "-nan"})
_ABBREVIATIONS = frozenset({"NA", "NULL"})
_WORDS = frozenset(
    {"na", "nan", "-nan", "null", "none", ".", "-", "--", "\N{EN DASH}", "\N{EM DASH}"}
)
_NO_CODES = frozenset({"YES", "NO", "TRUE", "FALSE", "MALE", "LOW", "HIGH"})
_LONGEST_CODE = 5


def is_missing_word(text: str) -> bool:
    """Whether `text`, among numbers, stands for a missing one."""
    lower = text.lower()
    return lower in _WORDS or lower in _SIGNS


def missing_among_labels(words: Iterable[str], labels: Collection[str]) -> set[str]:
    """Those of the missing `words` that cannot be meant as one more of the `labels`.

    R and databases write NA and NULL whatever the labels are, so these are states only where they
    look like their fellows, as NA does beside EU and APAC.
    """
    are_codes = 2 * sum(map(_is_code, labels)) > len(labels)
    marks = _NOT_A_NUMBER if are_codes else _NOT_A_NUMBER | _ABBREVIATIONS
    return {word for word in words if word in marks or word.lower() in _SIGNS}


def _is_code(label: str) -> bool:
    is_short = 2 <= len(label) <= _LONGEST_CODE
    return is_short and label.isalpha() and label.isupper() and label not in _NO_CODES


@dataclass(frozen=True)
class ColumnMarks:
    """What a user says of one column: these texts are `missing`, and those are `kept`."""

    missing: frozenset[str] = frozenset()
    kept: frozenset[str] = frozenset()

    def is_missing(self, text: str) -> bool:
        """Whether a tidy `text`, among numbers, stands for a missing one."""
        return text in self.missing or (is_missing_word(text) and text not in self.kept)

    def blank(self, cells: Cells, decimal_comma: bool) -> tuple[Cells, set[str]]:
        """`cells` with the user's marks emptied, and the marks that were found."""
        if isinstance(cells, Numbers) and self._numbers:
            hits = {mark: cells.values == float(name) for name, mark in self._numbers.items()}
            if found := {mark for mark, hit in hits.items() if hit.any()}:
                values = np.where(np.any([*hits.values()], axis=0), np.nan, cells.values)
                return replace(cells, values=values), found
        elif isinstance(cells, Labels) and self.missing:
            marks = self._marks_in([tidy_label(text) for text in cells.texts], decimal_comma)
            texts = ["" if mark else text for mark, text in zip(marks, cells.texts, strict=True)]
            order = tuple(text for text in cells.order if tidy_label(text) not in self.missing)
            return replace(cells, texts=texts, order=order), set(filter(None, marks))
        return cells, set()

    def _marks_in(self, texts: list[str], decimal_comma: bool) -> list[str | None]:
        plain = read_numerals(texts, decimal_comma).plain if self._numbers else [None] * len(texts)
        return [
            text if text in self.missing else numeral and self._numbers.get(state_name(numeral))
            for text, numeral in zip(texts, plain, strict=True)
        ]

    @cached_property
    def _numbers(self) -> dict[str, str]:
        """Marks that are numbers match by value, so that -999 finds -999.0."""
        numerals = {mark: read_numerals([mark]).plain[0] for mark in sorted(self.missing)}
        return {state_name(numeral): mark for mark, numeral in numerals.items() if numeral}


@dataclass(frozen=True)
class Marks:
    """What a user says of all columns. A word about one column outranks `everywhere`."""

    everywhere: frozenset[str] = frozenset()
    missing: Mapping[str, frozenset[str]] = field(default_factory=dict)
    kept: Mapping[str, frozenset[str]] = field(default_factory=dict)

    @classmethod
    def given(cls, missing: object, missing_in: object, not_missing: object) -> Self:
        """From the keywords of `read_table`."""
        marks = cls(
            _texts("missing", missing),
            _by_column("missing_in", missing_in),
            _by_column("not_missing", not_missing),
        )
        for name, kept in marks.kept.items():
            for mark in sorted(kept.intersection(marks.missing.get(name, ()))):
                raise InputError(f"{mark!r} cannot be both missing and not missing in {name!r}")
        return marks

    @property
    def columns(self) -> set[str]:
        return {*self.missing, *self.kept}

    def of(self, name: str) -> ColumnMarks:
        kept = self.kept.get(name, frozenset())
        return ColumnMarks(self.everywhere.union(self.missing.get(name, ())) - kept, kept)


NO_MARKS = Marks()


def _texts(option: str, given: object) -> frozenset[str]:
    marks = [*given] if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if isinstance(given, Mapping) or not all(isinstance(mark, str | Real) for mark in marks):
        hint = "; missing_in takes marks by column" if isinstance(given, Mapping) else ""
        raise InputError(f"the marks of {option} must be texts or numbers, not {given!r}{hint}")
    return frozenset(filter(None, (tidy_label(str(mark)) for mark in marks)))


def _by_column(option: str, given: object) -> dict[str, frozenset[str]]:
    pairs = given.items() if isinstance(given, Mapping) else given
    found: dict[str, frozenset[str]] = defaultdict(frozenset)
    for pair in pairs if isinstance(pairs, Iterable) else [pairs]:
        if not isinstance(pair, list | tuple) or len(pair) != 2:
            raise InputError(f"{option} must map column names to marks, not be {given!r}")
        found[str(pair[0]).strip()] |= _texts(option, pair[1])
    return dict(found)
