"""Stand-ins for the names and states that a format cannot spell."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence

from dagsmith.formats.text import printable

Aliases = Callable[[Sequence[str]], list[str]]

_IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_WHOLE_NUMBER = re.compile(r"0|[1-9][0-9]{0,8}")
# With the letters of the commonest scripts that every edition of XML allows.
_XML_TOKEN = re.compile(
    r"[-.:_0-9A-Za-z\xc0-\xd6\xd8-\xf6\xf8-\u0131\u0141-\u0148\u014a-\u017e\u03a3-\u03ce"
    r"\u0410-\u044f\u3041-\u3094\u30a1-\u30fa\u4e00-\u9fa5\uac00-\ud7a3]+"
)
_KEYWORDS = frozenset({
    "class", "continuous", "data", "decision", "default", "discrete", "experience", "function",
    "instance", "label", "name", "net", "network", "node", "node_size", "normal", "position",
    "potential", "probability", "property", "states", "table", "temporal", "type", "utility",
    "variable",
})  # fmt: skip
_SIGNS = {"<=": "le", ">=": "ge", "<": "lt", ">": "gt", "+": "plus", "ß": "ss"}
_SIGN = re.compile("|".join(map(re.escape, _SIGNS)))


def identifiers(texts: Sequence[str]) -> list[str]:
    return _distinct(texts, _is_identifier)


def node_identifiers(texts: Sequence[str]) -> list[str]:
    """pgmpy ignores case in BIF, and in NET sees a declaration in any word that ends in `node`."""
    first_spellings = {text.lower(): text for text in reversed(texts)}

    def is_allowed(text: str) -> bool:
        is_first = first_spellings.get(text.lower(), text) == text
        return is_first and _is_identifier(text) and not text.endswith("node")

    return _distinct(texts, is_allowed)


def identifiers_or_numbers(texts: Sequence[str]) -> list[str]:
    return _distinct(texts, lambda text: _is_identifier(text) or _WHOLE_NUMBER.fullmatch(text))


def xml_texts(texts: Sequence[str]) -> list[str]:
    """Readers trim white space, and XML has no way to spell most control characters."""
    return _distinct(texts, lambda text: text and printable(" ".join(text.split())) == text)


def xml_tokens(texts: Sequence[str]) -> list[str]:
    """The NMTOKEN of XML Schema, which has no spaces and few signs."""
    return _distinct(texts, _XML_TOKEN.fullmatch)


def positions(texts: Sequence[object] | range) -> list[str]:
    return list(map(str, range(len(texts))))


def _is_identifier(text: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(text)) and text not in _KEYWORDS


def _distinct(texts: Sequence[str], is_allowed: Callable[[str], object]) -> list[str]:
    """An allowed text stands for itself, whatever the others would like to be called."""
    allowed = set(filter(is_allowed, texts))
    taken = {text.lower() for text in allowed}
    tries: Counter[str] = Counter()
    aliases = []
    for text in texts:
        alias = text
        if text not in allowed:
            alias = stem = _stem(text)
            while alias.lower() in taken or not is_allowed(alias):
                tries[stem] += 1
                alias = f"{stem}_{tries[stem] + 1}"
            taken.add(alias.lower())
        aliases.append(alias)
    return aliases


def _stem(text: str) -> str:
    worded = _SIGN.sub(lambda sign: _SIGNS[sign[0]], text)
    letters = unicodedata.normalize("NFKD", worded).encode("ascii", "ignore").decode()
    stem = "_".join(re.findall(r"[A-Za-z0-9]+", letters))
    return stem if _is_identifier(stem) else f"x{stem}" if stem[:1].isdigit() else f"x_{stem}"
