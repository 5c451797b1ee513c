"""Taking comments out of a text, and making each quoted string one harmless word.

After that every bracket and semicolon is syntax, so that plain splitting finds the parts.
"""

import re
from urllib.parse import quote, unquote

_BLANK = re.compile(r"\s*")


def masked(text: str, pattern: re.Pattern[str]) -> str:
    """Drop each match but for its group `string`. Everything stays on its line."""

    def mask(found: re.Match[str]) -> str:
        word = "" if found["string"] is None else f'"{quote(found["string"], safe="")}'
        return f" {word} " + "\n" * found[0].count("\n")

    return pattern.sub(mask, text)


def unmasked(word: str) -> str:
    return unquote(word[1:]) if word.startswith('"') else word


def names_in(text: str) -> list[str]:
    return [*map(unmasked, text.split())] if '"' in text else text.split()


def skip_blanks(text: str, offset: int) -> int:
    blanks = _BLANK.match(text, offset)
    return blanks.end() if blanks else offset


def glimpse(text: str, offset: int = 0) -> str:
    """What stands at `offset`, for a message."""
    words = unquote(text[offset : offset + 40]).strip().partition("\n")[0].strip()
    return repr(words) if words else "nothing"
