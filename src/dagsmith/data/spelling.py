"""Which spellings of a label are the same label."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

_SHORT_WORDS = frozenset({"no", "ok", "on", "up", "ja", "si", "sí"})
_LONGEST_CODE = 4


def tidy_label(text: str) -> str:
    """`text` without the differences that cannot be seen on a screen."""
    return unicodedata.normalize("NFC", text.strip()).replace("\N{NO-BREAK SPACE}", " ")


def case_variants(labels: Iterable[str]) -> list[list[str]]:
    """The groups of two or more labels that differ only in case, sorted."""
    groups = defaultdict(list)
    for label in labels:
        groups[label.casefold()].append(label)
    return sorted(sorted(group) for group in groups.values() if len(group) > 1)


def is_one_word(spellings: list[str]) -> bool:
    """Whether case plainly means nothing, as in `Yes` and `YES`, unlike `AA` and `Aa`."""
    word = spellings[0].casefold()
    letters = "".join(filter(str.isalpha, word))
    if word in _SHORT_WORDS:
        return True
    # Runs of repeated letters are genotypes and ratings: AaBb, AAA.
    if len(letters) < 3 or re.fullmatch(r"(?:(.)\1++)+", letters):
        return False
    usual = {word, word.upper(), word.title(), word.capitalize()}
    return len(letters) > _LONGEST_CODE or usual.issuperset(spellings)
