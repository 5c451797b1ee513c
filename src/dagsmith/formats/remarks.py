"""Comments that keep what a format has no place for: one JSON object on each `dagsmith:` line."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from dagsmith.formats.places import at_line
from dagsmith.formats.versioned_json import versioned_object

Remark = Mapping[str, Any]

_REMARK = re.compile(r"[ \t]*(?://|%|#|<!--) dagsmith: (\{.*)")
# Within JSON these occur only in strings. Escaped, they neither end a comment nor look like
# syntax to a program that searches a whole file for its keywords.
_COMMENT_MARK = re.compile(r"-(?=-)|[/%#]|(?:(?<=node)|(?<=data)|(?<=states)|(?<=potential))[ =(]")


def spell_remarks(remarks: Iterable[Remark], opener: str) -> list[str]:
    closer = " -->" if opener == "<!--" else ""
    return [f"{opener} dagsmith: {_spell(remark)}{closer}" for remark in remarks]


def find_remarks(text: str) -> Iterator[tuple[int, Remark]]:
    """Each remark, after its line."""
    if " dagsmith: " not in text:
        return
    for line, content in enumerate(text.split("\n"), 1):
        if found := _REMARK.match(content):
            with at_line(line):
                remark = versioned_object(found[1].partition("-->")[0])
            yield line, remark


def _spell(remark: Remark) -> str:
    return _COMMENT_MARK.sub(lambda mark: f"\\u{ord(mark[0]):04x}", json.dumps(remark))
