"""Which spellings of a label are the same label."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dagsmith.data.wording import listed

_SHORT_WORDS = frozenset({"no", "ok", "on", "up", "ja", "si", "sí"})
_LONGEST_CODE = 4
# ASCII, and the wide forms of it that East Asian keyboards type.
_WIDE_ASCII = re.compile(r"[ -~\uff01-\uff5e]+")


def tidy_label(text: str) -> str:
    """`text` without the differences that cannot be seen on a screen, or are only of width."""
    if (text := text.strip()).isascii():
        return text
    form: Any = "NFKC" if _WIDE_ASCII.fullmatch(text) else "NFC"
    return unicodedata.normalize(form, text).replace("\N{NO-BREAK SPACE}", " ")


def merge_case(
    labels: Sequence[str], texts: Sequence[str], codes: NDArray[Any]
) -> tuple[dict[str, str], list[str]]:
    """The state of each label, and remarks. A word goes by its commonest spelling in the rows."""
    states, remarks = {label: label for label in labels}, []
    groups = _case_variants(labels)
    words = [group for group in groups if _is_one_word(group)]
    apart = [group for group in groups if not _is_one_word(group)]
    for chosen, fate in ((words, "merged"), (apart, "kept apart, as they may be codes")):
        if chosen:
            shown = listed("/".join(map(repr, group)) for group in chosen)
            remarks.append(f"labels that differ only in case are {fate}: {shown}")
    if words:
        counts = Counter[str]()
        for text, count in zip(texts, np.bincount(codes, minlength=len(texts)), strict=True):
            counts[text] += int(count)
        states |= {text: max(group, key=counts.__getitem__) for group in words for text in group}
    return states, remarks


def _case_variants(labels: Iterable[str]) -> list[list[str]]:
    """The groups of two or more labels that differ only in case, sorted."""
    groups = defaultdict(list)
    for label in labels:
        groups[label.casefold()].append(label)
    return sorted(sorted(group) for group in groups.values() if len(group) > 1)


def _is_one_word(spellings: list[str]) -> bool:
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
