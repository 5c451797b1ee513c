"""Reading one sheet of an Excel or OpenDocument workbook, with fastexcel."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice

import fastexcel
import numpy as np
import polars as pl

from dagsmith.data.cells import Cells, Numbers, Sheet
from dagsmith.data.header import without_blank_columns
from dagsmith.data.layout import OPENING_LINES, first_row, title_notes
from dagsmith.data.limits import check_shape
from dagsmith.data.numerals import FEW_NUMBERS
from dagsmith.data.rule_row import without_rule_row
from dagsmith.data.series import cells_of_series
from dagsmith.data.wording import quoted
from dagsmith.data.workbook_size import check_workbook
from dagsmith.runtime.errors import InputError

SheetName = str | int | None


def read_workbook(
    raw: bytes, header: bool, keep_text: Callable[[str], bool], sheet: SheetName
) -> Sheet:
    """The cells of the sheet with this name or number, or else of the fullest visible one."""
    check_workbook(raw)
    try:
        book = fastexcel.read_excel(raw)
        name, texts = _fullest(book) if sheet is None else _named(book, str(sheet))
        found = _table(texts.to_polars(), _load(book, name, "float").to_polars(), header, keep_text)
    except BaseException as error:
        # Some damage makes the reader panic, and PyO3 does not export that exception's class.
        is_panic = type(error).__name__ == "PanicException"
        if not (is_panic or isinstance(error, fastexcel.FastExcelError)):
            raise
        reason = str(error).splitlines()[0]
        raise InputError(f"it is no workbook, or is damaged or encrypted ({reason})") from error
    if sheet is None and len(book.sheet_names) > 1:
        others = quoted(each for each in book.sheet_names if each != name)
        note = f"the sheet {name!r} was read, as the fullest; --sheet picks one of {others}"
        return replace(found, notes=(note, *found.notes))
    return found


def _load(book: fastexcel.ExcelReader, name: str, dtype: fastexcel.DType) -> fastexcel.ExcelSheet:
    # Skipping 0 rows keeps the empty ones at the top, and so the numbers that the user sees.
    sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes=dtype)
    check_shape(sheet.height, sheet.width)
    return sheet


def _named(book: fastexcel.ExcelReader, wanted: str) -> tuple[str, fastexcel.ExcelSheet]:
    names = book.sheet_names
    choices = {str(number): name for number, name in enumerate(names, start=1)}
    choices |= {name.strip().casefold(): name for name in names}
    if (name := choices.get(wanted.strip().casefold())) is None:
        raise InputError(f"unknown sheet {wanted!r}; choose from {quoted(names)}")
    return name, _load(book, name, "string")


def _fullest(book: fastexcel.ExcelReader) -> tuple[str, fastexcel.ExcelSheet]:
    def rank(entry: tuple[str, fastexcel.ExcelSheet]) -> tuple[bool, int]:
        filled = sum(column.count() for column in entry[1].to_polars())
        return filled > 0 and entry[1].visible == "visible", filled

    if not book.sheet_names:
        raise InputError("it has no sheets")
    return max(((name, _load(book, name, "string")) for name in book.sheet_names), key=rank)


def _table(
    texts: pl.DataFrame, numbers: pl.DataFrame, header: bool, keep_text: Callable[[str], bool]
) -> Sheet:
    """`texts` and `numbers` are the same cells, read as each."""
    if texts.is_empty():
        return Sheet(None, [], 0)
    opening = [[cell or "" for cell in row] for row in islice(texts.iter_rows(), OPENING_LINES)]
    start = first_row(opening, header)
    is_filled = texts.select(pl.any_horizontal(pl.all().str.strip_chars() != "").fill_null(False))
    rows = np.flatnonzero(is_filled.to_series().to_numpy())
    rows = rows[rows >= start]
    names: Sequence[str] | None = None
    if header and len(rows):
        names, rows = [cell or "" for cell in texts.row(int(rows[0]))], rows[1:]
    columns = [
        _cells(text, number, keep_text(names[at].strip() if names else f"V{at + 1}"))
        for at, (text, number) in enumerate(zip(texts[rows], numbers[rows], strict=True))
    ]
    notes = title_notes([" ".join(row).strip() for row in opening[:start]], f"row {start + 1}")
    sheet = Sheet(names, columns, len(rows), (rows + 1).tolist(), notes=notes, line_word="row")
    return without_rule_row(without_blank_columns(sheet))


def _cells(texts: pl.Series, numbers: pl.Series, keep_text: bool) -> Cells:
    """As text, fastexcel rounds numbers to nine decimals; as floats, true is 1 and "01" is 1."""
    written = texts.cast(pl.Float64, strict=False)
    is_rounded = (written != numbers).fill_null(False)
    all_numbers = not keep_text and written.null_count() == texts.null_count()
    if all_numbers and written.n_unique() > 2 * FEW_NUMBERS:
        return Numbers(numbers.fill_null(written).to_numpy())
    return cells_of_series(numbers.cast(pl.String).zip_with(is_rounded, texts))
