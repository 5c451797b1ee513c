"""Choosing the kind of one column, and coding its cells accordingly."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dagsmith.data.cells import Cells, Labels, Numbers, Sheet, code_type, labels_of_numbers, recode
from dagsmith.data.dates import are_dates
from dagsmith.data.identifiers import count_distinct, counts_rows, is_nearly_unique
from dagsmith.data.limits import check_states
from dagsmith.data.marks import ColumnMarks, is_missing_word, missing_among_labels
from dagsmith.data.numerals import (
    FEW_NUMBERS,
    POINT,
    Numerals,
    amounts,
    is_number,
    read_numerals,
    state_name,
)
from dagsmith.data.spelling import merge_case, tidy_label
from dagsmith.data.table import Column, Kind
from dagsmith.data.wording import listed, quoted
from dagsmith.runtime.errors import InputError

_MANY_STATES = 50
_SAMPLED_LABELS = 1000
_SENTINELS = (-99, -999, -9999, -99999)


@dataclass
class ColumnReader:
    """Types one column of `sheet`, as `wanted` if that is given.

    `remarks` gathers what the user should know, each to follow the names of the columns that
    it is true of.
    """

    sheet: Sheet
    name: str
    wanted: Kind | None = None
    unnamed: bool = False
    marks: ColumnMarks = field(default_factory=ColumnMarks)
    remarks: list[str] = field(default_factory=list)

    def read(self, cells: Cells) -> Column:
        """The typed column. A constant one comes back with one state, or without variance."""
        if self.wanted == "ignored":
            return self._ignored("left out, as asked")
        cells, marked = self.marks.blank(cells, self.sheet.decimal_comma)
        if marked:
            self.remarks.append(f"{quoted(sorted(marked))} read as missing, as asked")
        if isinstance(cells, Numbers):
            self._remark_on_words(cells.words)
            return self._from_numbers(cells.values)
        if isinstance(cells, Labels):
            return self._from_labels(cells)
        if self.wanted == "continuous":
            raise InputError(f"column {self.name!r} of type {cells.type_name} cannot be continuous")
        return self._ignored(f"left out, as the type {cells.type_name} is not supported")

    def _from_numbers(self, values: NDArray[Any]) -> Column:
        # The first rows nearly always settle it, which saves sorting a long column.
        many = self.wanted != "discrete" and count_distinct(values[:200]) > FEW_NUMBERS
        if many or self._is_measured(values):
            self._refuse_cells(np.isinf(values), values)
            return self._continuous(values)
        return self._from_labels(labels_of_numbers(values))

    def _from_labels(self, cells: Labels) -> Column:
        texts = [tidy_label(text) for text in cells.texts]
        filled = [text for text in dict.fromkeys(texts) if text]
        if cells.keeps_unseen and self.wanted != "continuous":
            states = [tidy_label(state) for state in cells.order]
            return self._discrete(states, {state: state for state in states}, texts, cells.codes)
        words = {text for text in filled if self.marks.is_missing(text)}
        proper = [text for text in filled if text not in words]
        if not proper and (len(words) <= 1 or words == missing_among_labels(words, ())):
            return self._ignored("left out, as no cell has a value", self.sheet.rows)
        if cells.categorical and not self.wanted:
            self.wanted = "discrete"
        if proper and (self.wanted == "continuous" or not cells.order):
            column = self._from_numerals(texts, proper, cells.codes)
            if column is not None:
                return column
        return self._from_text(texts, proper, words, cells)

    def _from_numerals(
        self, texts: list[str], proper: list[str], codes: NDArray[Any]
    ) -> Column | None:
        """The column if its `proper` texts are numbers, or None if it is one of words."""
        measured = self.wanted == "continuous" or (not self.wanted and len(proper) > FEW_NUMBERS)
        if not self.wanted and _are_plainly_words(proper):
            return None
        bare = amounts(proper) if measured else proper
        numerals = read_numerals(bare, self.sheet.decimal_comma)
        plain = {text: each for text, each in zip(proper, numerals.plain, strict=True) if each}
        if len(plain) < len(proper):
            if measured:
                self._refuse_strays(texts, set(proper).difference(plain), len(plain), codes)
            return None
        self._remark_on_numerals(numerals, bare, texts)
        # Few labels are codes, unless the table is too short to hold many.
        if measured or self.unnamed or (not self.wanted and self.sheet.rows <= FEW_NUMBERS):
            values = np.array([float(plain.get(text, "nan")) for text in texts])[codes]
            if self._is_measured(values):
                return self._continuous(values)
        names = {text: state_name(numeral) for text, numeral in plain.items()}
        states = sorted(set(names.values()), key=lambda state: (float(state), state))
        return self._discrete(states, names, texts, codes)

    def _from_text(
        self, texts: list[str], proper: list[str], words: set[str], cells: Labels
    ) -> Column:
        """`proper` and `words` are the distinct `texts`; the latter might mean a missing cell."""
        if self.wanted == "continuous":
            raise InputError(f"column {self.name!r} cannot be continuous: it holds no numbers")
        if not self.wanted and (left_out := self._as_no_variable(texts, proper, words, cells)):
            return left_out
        # Declared categories are states, whatever they are called.
        missing = missing_among_labels(words, proper) if words and not cells.categorical else set()
        if missing:
            shown = quoted(sorted(missing))
            self.remarks.append(
                f"{shown} read as missing; --not-missing NAME MARK makes it a state"
            )
        if kept := sorted(words - missing):
            self.remarks.append(
                f"{quoted(kept)} read as a state; --missing-in NAME MARK makes it missing"
            )
        names, remarks = merge_case([*proper, *kept], texts, cells.codes)
        self.remarks += remarks
        states = sorted(set(names.values()))
        if cells.order:
            declared = [tidy_label(text) for text in cells.order]
            states = list(dict.fromkeys(names[text] for text in declared if text in names))
            if unused := [text for text in declared if text not in names]:
                self.remarks.append(f"no state for {quoted(unused)}, declared but never seen")
        return self._discrete(states, names, texts, cells.codes)

    def _as_no_variable(
        self, texts: list[str], proper: list[str], words: set[str], cells: Labels
    ) -> Column | None:
        """The column left out, if it holds dates, identifiers or free text."""
        is_dated = are_dates(proper)
        if not is_dated and len(proper) <= FEW_NUMBERS:
            return None
        is_filled = [bool(text) and text not in words for text in texts]
        counts = np.bincount(cells.codes, minlength=len(texts))[is_filled]
        missing = self.sheet.rows - int(counts.sum())
        if is_dated:
            return self._ignored(
                "left out as dates or times; --discrete makes them states", missing
            )
        if is_nearly_unique(len(proper), counts):
            remark = "left out as an identifier or free text, as few rows share a label"
            return self._ignored(remark, missing)
        return None

    def _is_measured(self, values: NDArray[Any]) -> bool:
        """Whether numbers are quantities or a count of rows, and not codes."""
        present = values[np.isfinite(values)]
        if self.wanted or not len(present):
            return self.wanted == "continuous" and len(present) > 0
        distinct = count_distinct(present)
        # So few rows cannot show many values, but fractions that never repeat are no codes.
        never_repeats = distinct == self.sheet.rows and (self.unnamed or (present % 1).any())
        return distinct > FEW_NUMBERS or bool(never_repeats)

    def _remark_on_words(self, words: Sequence[str]) -> None:
        if words:
            self.remarks.append(f"{quoted(words)} among numbers read as missing")

    def _remark_on_numerals(self, numerals: Numerals, bare: list[str], texts: list[str]) -> None:
        self._remark_on_words(sorted(set(filter(is_missing_word, texts))))
        if numerals.notation is not POINT:
            rival = read_numerals(bare, not self.sheet.decimal_comma)
            if rival.notation is not numerals.notation:
                self.remarks.append(
                    f"numbers like 1,234 are ambiguous, and were read as having "
                    f"{numerals.notation.description}; write 1234 or 1.234 to be sure"
                )

    def _refuse_strays(
        self, texts: list[str], strays: set[str], numbers: int, codes: NDArray[Any]
    ) -> None:
        """Stop if a few words would turn a column of measurements into labels."""
        is_stray = np.array([text in strays for text in texts])[codes]
        filled = np.array([bool(text) for text in texts])[codes].sum()
        mostly_numbers = numbers > max(FEW_NUMBERS, 4 * len(strays)) and is_stray.sum() < filled / 2
        if mostly_numbers or self.wanted == "continuous":
            self._refuse_cells(is_stray, np.array(texts, object)[codes])

    def _refuse_cells(self, is_bad: NDArray[np.bool_], cells: NDArray[Any]) -> None:
        if is_bad.any():
            rows = is_bad.nonzero()[0].tolist()
            places = listed(f"{str(cells[row])!r} in {self.sheet.place(row)}" for row in rows)
            advice = "correct the cells, name them with --missing, or declare the column discrete"
            if rows == [0] and self.sheet.names and self.sheet.lines:
                advice = f"remove that row if it holds units or more names; else {advice}"
            raise InputError(
                f"column {self.name!r} should hold finite numbers but has {places}: {advice}"
            )

    def _continuous(self, values: NDArray[Any]) -> Column:
        values = np.ascontiguousarray(values, np.float64)
        if not self.wanted and counts_rows(values, self.unnamed):
            return self._ignored("left out as an identifier, as it counts the rows")
        least = np.fmin.reduce(values)
        if least in _SENTINELS and not (values[values != least] < least / 2).any():
            self.remarks.append(f"{least:.0f} read as a number; if it is a mark, use --missing")
        return Column(
            self.name, "continuous", values, missing=int(np.count_nonzero(np.isnan(values)))
        )

    def _discrete(
        self, states: Sequence[str], names: Mapping[str, str], texts: list[str], codes: NDArray[Any]
    ) -> Column:
        """The column in which each text that has an entry in `names` is the state of that name."""
        check_states(self.name, len(states))
        if len(states) > _MANY_STATES:
            self.remarks.append(f"{len(states):,} states, which is many to learn from")
        index = {state: code for code, state in enumerate(states)}
        recoded = [index[names[text]] if text in names else -1 for text in texts]
        values = recode(codes, np.array(recoded, code_type(len(states))))
        missing = np.count_nonzero(values < 0) if -1 in recoded else 0
        return Column(self.name, "discrete", values, tuple(states), int(missing))

    def _ignored(self, remark: str, missing: int = 0) -> Column:
        self.remarks.append(remark)
        return Column(self.name, "ignored", np.empty(0), missing=missing)


def _are_plainly_words(labels: list[str]) -> bool:
    """A sample of very many labels, such as names, saves reading each as a number."""
    step = len(labels) // _SAMPLED_LABELS
    return step > 1 and not any(map(is_number, amounts(labels[::step])))
