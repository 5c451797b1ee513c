"""Users' text in Graphviz's DOT language, where it must stay text."""

import hashlib
import html
import re

from dagsmith.formats.text import printable

LONGEST_NAME = 60
_LONGEST_IDENTIFIER = 4000  # In bytes. Graphviz cannot read a string of 16,384.


def identifier(name: str) -> str:
    """DOT keeps a backslash as it is, except before a quote or a line break."""
    encoded = name.encode(errors="backslashreplace")  # UTF-8 cannot hold a lone surrogate.
    if len(encoded) > _LONGEST_IDENTIFIER:
        return _quoted(hashlib.sha256(encoded).hexdigest())
    doubled = re.sub(r'\\+(?=["\n]|\Z)', lambda run: run[0] * 2, encoded.decode())
    if name.startswith("%"):  # Graphviz keeps such names for itself, and forgets them.
        doubled = " " + doubled
    return _quoted(doubled.replace("\0", r"\0"))


def label(text: str) -> str:
    """Graphviz expands backslash escapes and character entities in a label."""
    return _quoted(_line(text, LONGEST_NAME).replace("&", "&amp;"))


def markup(text: str, longest: int = LONGEST_NAME) -> str:
    """For a cell of an HTML-like label."""
    return html.escape(_line(text, longest))


def _line(text: str, longest: int) -> str:
    shown = printable(text)
    if len(shown) > longest:
        shown = shown[: longest - 1] + "…"
    # An empty line makes Graphviz free memory that it never set.
    return shown.replace("\\", "\\\\") or " "


def _quoted(text: str) -> str:
    return '"' + text.replace('"', r"\"") + '"'
