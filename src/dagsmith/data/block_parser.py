"""Parsing strict CSV a block at a time, so that memory holds the columns and not the text."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dagsmith.data.cells import Cells, Labels, Numbers, code_type, labels_of_codes
from dagsmith.data.formulas import unguard
from dagsmith.data.marks import ColumnMarks
from dagsmith.data.numerals import COMMA, POINT, Notation
from dagsmith.data.series import new_categorical, vocabulary_of
from dagsmith.runtime.errors import InputError


class BlockParser:
    """Gathers the columns at the positions `labelled` as labels, and those `measured` as floats.

    A measured column is given up at its first cell that is neither a number nor missing.
    """

    def __init__(
        self,
        separator: str,
        width: int,
        labelled: Sequence[int],
        measured: Mapping[int, tuple[Notation, ColumnMarks]],
        likely_rows: int = 0,
    ) -> None:
        self._separator, self._width, self._measured = separator, width, measured
        # Polars forgets the codes once no series has the type, so an empty one is kept.
        self._categorical = pl.Series(dtype=new_categorical())
        self._codes: dict[int, list[NDArray[Any]]] = {at: [] for at in labelled}
        # Joining pieces at the end would need twice the memory. Room that is never used takes none.
        self._floats = {
            at: np.empty(likely_rows) for at in measured if measured[at][0] in (POINT, COMMA)
        }
        self._rows = 0
        self._words: dict[int, set[str]] = defaultdict(set)
        self._null_values: dict[str, str] = {}

    def add(self, block: bytes, rows: int) -> None:
        labelled = list(self._codes)
        for notation in (COMMA, POINT):
            measured = [at for at in self._floats if self._measured[at][0] is notation]
            if measured or (labelled and notation is POINT):
                self._add(block, labelled, measured, decimal_comma=notation is COMMA)
                labelled = []
        self._rows += rows

    def finish(self) -> dict[int, Cells]:
        found: dict[int, Cells] = {
            at: Numbers(floats[: self._rows], tuple(sorted(self._words[at])))
            for at, floats in self._floats.items()
        }
        vocabulary = ["", *vocabulary_of(self._categorical)]
        while self._codes:
            at, pieces = self._codes.popitem()
            labels = labels_of_codes(np.concatenate(pieces), vocabulary)
            found[at] = Labels([unguard(text) for text in labels.texts], labels.codes)
        return found

    def _add(
        self, block: bytes, labelled: list[int], measured: list[int], decimal_comma: bool
    ) -> None:
        types = dict.fromkeys(labelled, self._categorical.dtype)
        types |= dict.fromkeys(measured, pl.Float64())
        options = {"decimal_comma": decimal_comma, "null_values": self._null_values or None}
        frame = None
        with suppress(InputError):
            frame = self._read(block, types, **options)
        if frame is None:
            frame = self._read(block, types, ignore_errors=True, **options)
            self._examine_gaps(block, [frame[str(at)] for at in measured])
        # In one query, which costs as much to start as to run. Code 0 is for an empty cell.
        codes = (pl.col(pl.Categorical).to_physical() + 1).fill_null(0)
        for column in frame.with_columns(codes, pl.col(pl.Float64).fill_null(np.nan)):
            at = int(column.name)
            if at in self._floats:
                self._add_floats(at, column)
            elif at in self._codes:
                self._codes[at].append(_narrowed(column.to_numpy()))

    def _add_floats(self, at: int, column: pl.Series) -> None:
        end = self._rows + len(column)
        if end > len(self._floats[at]):
            self._floats[at] = np.resize(self._floats[at], end + end // 4)
        self._floats[at][self._rows : end] = column.to_numpy()

    def _examine_gaps(self, block: bytes, columns: list[pl.Series]) -> None:
        """Look at the cells that Polars could not read as numbers."""
        floats = {int(column.name): column for column in columns if column.has_nulls()}
        for texts in self._read(block, dict.fromkeys(floats, pl.String())) if floats else ():
            at = int(texts.name)
            unread = texts.filter(floats[at].is_null()).drop_nulls().unique().sort()
            words = set(filter(None, map(str.strip, unread)))
            if not all(map(self._measured[at][1].is_missing, words)):
                del self._floats[at]
            elif words:
                self._words[at] |= words
                # A file usually has one such word, which then costs later blocks nothing.
                self._null_values[texts.name] = unread[-1]

    def _read(self, block: bytes, types: Mapping[int, Any], **options: Any) -> pl.DataFrame:
        """Some columns of a block, each named by its position."""
        # Polars would unpack a block that happens to start like zlib data, as `x^2` does.
        is_shielded = block.startswith((b"x\x01", b"x^", b"x\xda"))
        try:
            return pl.read_csv(
                b"\n" + block if is_shielded else block,
                has_header=False,
                separator=self._separator,
                schema={str(at): types.get(at, pl.String()) for at in range(self._width)},
                columns=sorted(types) if len(types) < self._width else None,
                skip_lines=int(is_shielded),
                **options,
            )
        except pl.exceptions.PolarsError as error:
            raise InputError(str(error)) from error


def _narrowed(codes: NDArray[Any]) -> NDArray[Any]:
    return codes.astype(code_type(int(codes.max()) + 1))
