"""Users' text, made safe to show."""

import re

# Control characters, line breaks, marks that reorder text, and what UTF-8 or XML cannot hold.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """`text`, with the characters that would act instead of showing spelt out as escapes."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)
