"""Choosing the kind of one column, and coding its cells accordingly."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dagsmith.data import limits
from dagsmith.data.cells import Cells, Labels, Numbers, Sheet, code_type, labels_of_numbers, recode
from dagsmith.data.numerals import (
    POINT,
    Numerals,
    is_missing_word,
    read_numerals,
    state_name,
    undecorated,
)
from dagsmith.data.spelling import case_variants, is_one_word, tidy_label
from dagsmith.data.table import Column, Kind
from dagsmith.data.wording import listed, quoted
from dagsmith.runtime.errors import InputError

FEW_NUMBERS = 10
_NEARLY_UNIQUE = 0.9
_MANY_STATES = 50
# Fewer consecutive numbers than this may be years or ages, unless they start at 0 or 1.
_LONG_COUNT = 100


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
    remarks: list[str] = field(default_factory=list)

    def read(self, cells: Cells) -> Column:
        """The typed column. A constant one comes back with one state, or without variance."""
        if isinstance(cells, Numbers):
            return self._from_numbers(cells.values)
        if isinstance(cells, Labels):
            return self._from_labels(cells)
        if self.wanted == "continuous":
            raise InputError(f"column {self.name!r} of type {cells.type_name} cannot be continuous")
        return self._ignored(f"left out, as the type {cells.type_name} is not supported")

    def _from_numbers(self, values: NDArray[Any]) -> Column:
        # The first rows nearly always settle it, which saves sorting a long column.
        many = self.wanted != "discrete" and _count_distinct(values[:200]) > FEW_NUMBERS
        if many or self._is_measured(values):
            self._refuse_cells(np.isinf(values), values)
            return self._continuous(values)
        return self._from_labels(labels_of_numbers(values))

    def _from_labels(self, cells: Labels) -> Column:
        texts = [tidy_label(text) for text in cells.texts]
        filled = [text for text in dict.fromkeys(texts) if text]
        proper = [text for text in filled if not is_missing_word(text)]
        if not proper and len(filled) <= 1:
            return self._ignored("left out, as no cell has a value", self.sheet.rows)
        if cells.categorical and not self.wanted:
            self.wanted = "discrete"
        if proper and (self.wanted == "continuous" or not cells.order):
            column = self._from_numerals(texts, proper, cells.codes)
            if column is not None:
                return column
        return self._from_text(texts, filled, cells)

    def _from_numerals(
        self, texts: list[str], proper: list[str], codes: NDArray[Any]
    ) -> Column | None:
        """The column if its `proper` texts are numbers, or None if it is one of words."""
        measured = self.wanted == "continuous" or (not self.wanted and len(proper) > FEW_NUMBERS)
        bare = [undecorated(text) for text in proper] if measured else proper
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

    def _from_text(self, texts: list[str], filled: list[str], cells: Labels) -> Column:
        if self.wanted == "continuous":
            raise InputError(f"column {self.name!r} cannot be continuous: it holds no numbers")
        if not self.wanted and len(filled) > FEW_NUMBERS:
            present = np.array([bool(text) for text in texts])[cells.codes].sum()
            if len(filled) >= _NEARLY_UNIQUE * present:
                remark = "left out as an identifier, as nearly every row has a text of its own"
                return self._ignored(remark, self.sheet.rows - int(present))
        if words := sorted(filter(is_missing_word, filled)):
            self.remarks.append(
                f"{quoted(words)} read as a state; empty those cells if they are missing"
            )
        names = {text: text for text in filled} | self._merge_case(texts, filled, cells.codes)
        states = sorted(set(names.values()))
        if cells.order:
            declared = [tidy_label(text) for text in cells.order]
            states = list(dict.fromkeys(names[text] for text in declared if text in names))
            if unused := [text for text in declared if text not in names]:
                self.remarks.append(f"no state for {quoted(unused)}, declared but never seen")
        return self._discrete(states, names, texts, cells.codes)

    def _merge_case(
        self, texts: list[str], filled: list[str], codes: NDArray[Any]
    ) -> dict[str, str]:
        """The commonest spelling for each label that is one of several spellings of a word."""
        groups = case_variants(filled)
        if not groups:
            return {}
        counts = dict.fromkeys(texts, 0)
        for text, count in zip(texts, np.bincount(codes).tolist(), strict=True):
            counts[text] += count
        words = [group for group in groups if is_one_word(group)]
        apart = [group for group in groups if not is_one_word(group)]
        for chosen, fate in ((words, "merged"), (apart, "kept apart, as they may be codes")):
            if chosen:
                shown = listed("/".join(map(repr, group)) for group in chosen)
                self.remarks.append(f"labels that differ only in case are {fate}: {shown}")
        return {text: max(group, key=counts.__getitem__) for group in words for text in group}

    def _is_measured(self, values: NDArray[Any]) -> bool:
        """Whether numbers are quantities or a count of rows, and not codes."""
        present = values[np.isfinite(values)]
        if self.wanted or not len(present):
            return self.wanted == "continuous" and len(present) > 0
        distinct = _count_distinct(present)
        # So few rows cannot show many values, but fractions that never repeat are no codes.
        never_repeats = distinct == self.sheet.rows and (self.unnamed or (present % 1).any())
        return distinct > FEW_NUMBERS or bool(never_repeats)

    def _remark_on_numerals(self, numerals: Numerals, bare: list[str], texts: list[str]) -> None:
        if words := sorted(set(filter(is_missing_word, texts))):
            self.remarks.append(f"{quoted(words)} among numbers read as missing")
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
            raise InputError(
                f"column {self.name!r} should hold finite numbers but has {places}: "
                "correct the cells, or declare the column discrete"
            )

    def _continuous(self, values: NDArray[Any]) -> Column:
        values = np.ascontiguousarray(values, np.float64)
        if not self.wanted and self._counts_rows(values):
            return self._ignored("left out as an identifier, as it counts the rows")
        return Column(self.name, "continuous", values, missing=int(np.isnan(values).sum()))

    def _counts_rows(self, values: NDArray[np.float64]) -> bool:
        # Only the set of values is looked at, so that shuffling the rows changes nothing.
        if not values[0].is_integer():
            return False
        first, rows = float(values.min()), len(values)
        consecutive = float(values.max()) - first == rows - 1
        likely = self.unnamed or (consecutive and (first in (0, 1) or rows >= _LONG_COUNT))
        return likely and not (values % 1).any() and _count_distinct(values) == rows

    def _discrete(
        self, states: Sequence[str], names: Mapping[str, str], texts: list[str], codes: NDArray[Any]
    ) -> Column:
        """The column in which each text that has an entry in `names` is the state of that name."""
        if len(states) > limits.MAX_STATES:
            raise InputError(
                f"column {self.name!r} has {len(states):,} states, more than the limit of "
                f"{limits.MAX_STATES:,}: group its values or remove it"
            )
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


def _count_distinct(values: NDArray[Any]) -> int:
    ordered = np.sort(values[np.isfinite(values)])
    return int(np.count_nonzero(ordered[1:] != ordered[:-1])) + (len(ordered) > 0)
