"""Numbers as people write them."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from dagsmith.data.dates import are_dates

FEW_NUMBERS = 10
"""A column with no more distinct numbers than this holds codes."""
_SPACES = " '\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{RIGHT SINGLE QUOTATION MARK}"
_UNIT_SIGNS = "%$€£¥ \N{NO-BREAK SPACE}"
# A unit has no digits, and so is never an exponent.
_WITH_UNIT = re.compile(r"[-+\N{MINUS SIGN}]?[\d.,]++\s?((?:[^\W\d_]|[°℃])[^\s\d]{0,11})")


class Notation:
    """One way to write numbers: a decimal mark, and the marks that may group thousands."""

    def __init__(self, description: str, decimal: str, grouping: str) -> None:
        self.description = description
        mark = re.escape(decimal)
        whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{grouping}]\d{{3}})+)"
        self._pattern = re.compile(
            rf"[-+\N{{MINUS SIGN}}]?(?:{whole}(?:{mark}\d*)?|{mark}\d+)(?:[eE][-+]?\d+)?", re.ASCII
        )
        self._to_plain = str.maketrans(f"{decimal}\N{MINUS SIGN}", ".-", grouping)

    def plain(self, text: str) -> str | None:
        """`text` as Python writes numbers, or None if it is no finite number in this notation."""
        if not self._pattern.fullmatch(text):
            return None
        numeral = text.translate(self._to_plain)
        return numeral if math.isfinite(float(numeral)) else None


POINT = Notation("a decimal point", ".", _SPACES)
COMMA = Notation("a decimal comma", ",", _SPACES)
_GROUPED_POINT = Notation("commas between thousands", ".", _SPACES + ",")
_GROUPED_COMMA = Notation("a decimal comma and points between thousands", ",", _SPACES + ".")


@dataclass(frozen=True)
class Numerals:
    """Texts read in one notation, with None for each that is not a number in it."""

    plain: list[str | None]
    notation: Notation


def read_numerals(texts: Sequence[str], decimal_comma: bool = False) -> Numerals:
    """Read `texts` in the notation that fits most of them; `decimal_comma` breaks a tie."""
    best = Numerals([POINT.plain(text) for text in texts], POINT)
    if any("," in text for text in texts):
        others = (COMMA, _GROUPED_POINT) if decimal_comma else (_GROUPED_POINT, COMMA)
        for notation in (*others, _GROUPED_COMMA):
            if None not in best.plain:
                break
            plain = [notation.plain(text) for text in texts]
            if plain.count(None) < best.plain.count(None):
                best = Numerals(plain, notation)
    return best


def undecorated(text: str) -> str:
    """An amount without its currency or percent sign, and with (5) or 5- written as -5."""
    text = text.strip(_UNIT_SIGNS)
    if text.endswith("-") or (text.startswith("(") and text.endswith(")")):
        text = "-" + text.strip("()").removesuffix("-")
    return "-" + text[1:].strip(_UNIT_SIGNS) if text.startswith("-") else text


def amounts(texts: Sequence[str]) -> list[str]:
    """Each of the texts `undecorated`, and without a unit that they all end with. A few texts do
    not show that their ending is a unit: it may be a slip, or the k of 2k."""
    first = len(texts) > FEW_NUMBERS and _WITH_UNIT.fullmatch(texts[0])
    if first and not are_dates(texts):
        bare = [text.removesuffix(first[1]) for text in texts if text.endswith(first[1])]
        # This keeps 5 kg from passing for a number of g.
        if len(bare) == len(texts) and all(text.rstrip()[-1:].isdigit() for text in bare):
            texts = bare
    return [undecorated(text) for text in texts]


def is_number(text: str) -> bool:
    """Whether `text` is a number in any notation."""
    return read_numerals([text.strip()]).plain[0] is not None


def state_name(numeral: str) -> str:
    """The one name of a plain numeral: 2.0 is `2`, but a code such as `02` keeps its zeros."""
    if re.match(r"[-+]?0\d", numeral):
        return numeral
    # Long whole numbers are codes, of which a float would lose the last digits.
    if whole := re.fullmatch(r"([-+]?\d{1,309})(?:\.0*)?", numeral):
        return str(int(whole[1]))
    value = float(numeral)
    return str(int(value)) if value.is_integer() and abs(value) < 2**53 else repr(value)
