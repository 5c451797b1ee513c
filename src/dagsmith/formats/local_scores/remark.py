"""The comment in which our score files keep what their formats have no place for."""

import json
import re
from collections.abc import Sequence

from dagsmith.candidates.table import ScoreTable
from dagsmith.formats.versioned_json import stamp, versioned_object
from dagsmith.runtime.errors import InputError

_MARK = "# dagsmith: "
_MARKED_LINE = re.compile(_MARK.encode() + rb"([^\r\n]*)")
_WIDTH = 200  # GOBNILP reads a line into a small buffer.


def spell_remark(table: ScoreTable, labels: Sequence[str]) -> str:
    """`labels` are the words that stand for the variables in the rest of the file."""
    facts = {
        "count": table.count,
        "complete": table.complete,
        "max_parents": table.max_parents,
        "score_name": table.score_name,
        "names": dict(zip(labels, table.names, strict=True)),
    }
    # Without spaces, the text can be cut anywhere and survives editors that trim lines.
    text = json.dumps(stamp(facts), separators=(",", ":")).replace(" ", r"\u0020")
    return "\n".join(_MARK + text[at : at + _WIDTH] for at in range(0, len(text), _WIDTH))


def apply_remark(table: ScoreTable, text: bytes) -> ScoreTable:
    """The table with its true names and its provenance, if `text` has our comment."""
    pieces = _MARKED_LINE.findall(text)
    if not pieces:
        return table
    try:
        facts = versioned_object(b"".join(map(bytes.strip, pieces)).decode())
    except InputError as error:
        raise InputError(f"in the comment that starts {_MARK!r}: {error}") from None
    match facts:
        case {
            "count": int(count),
            "complete": bool(complete),
            "max_parents": int() | None as limit,
            "score_name": str() | None as score_name,
            "names": dict(by_label),
        }:
            names = tuple(str(by_label.get(label, label)) for label in table.names)
            if count != table.count or len(set(names)) != len(by_label):
                raise InputError(
                    f"the file was written with {count} parent sets of {len(by_label)} variables "
                    f"and has {table.count} of {len(names)}: it is cut short, or was edited "
                    f"without removing the comment that starts {_MARK!r}"
                )
            return ScoreTable(names, table.families, complete, limit, score_name)
    raise InputError(f"the comment that starts {_MARK!r} is damaged")
