"""Numbers as the text formats spell them."""

from collections.abc import Sequence

import numpy as np

from dagsmith.runtime.arrays import Floats
from dagsmith.runtime.errors import InputError


def parse_numbers(words: Sequence[str]) -> Floats:
    try:
        return np.array(words, np.float64)
    except ValueError:
        stray = next(word for word in words if not is_number(word))
        raise InputError(f"expected a number, not {stray[:40]!r}") from None


def is_number(word: str) -> bool:
    try:
        float(word)
    except ValueError:
        return False
    return True


def spell_rows(table: Floats, separator: str = " ") -> list[str]:
    """Each number has the fewest digits that read back exactly."""
    return [separator.join(map(repr, row)) for row in table.tolist()]
