"""Spreadsheets run a cell that starts like a formula, unless an apostrophe comes first."""

import re

from dagsmith.data.numerals import POINT

_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def guard(text: str) -> str:
    return "'" + text if _FORMULA.match(text) and not POINT.plain(text) else text


def unguard(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell
