"""The parent-set score format (.pss) of GOBNILP and URLearning: META, VAR and score lines."""

import re

import numpy as np

from dagsmith.candidates.table import ScoreTable
from dagsmith.formats.local_scores.lines import Lines, spell_sets
from dagsmith.formats.local_scores.remark import apply_remark, spell_remark
from dagsmith.runtime.arrays import Longs
from dagsmith.runtime.errors import InputError

# URLearning takes any line that holds "meta" or "var " for a keyword line.
_PLAIN_NAME = re.compile(r"(?!.*(meta|var$))[\w.-]+", re.ASCII | re.IGNORECASE)


def parse(text: bytes) -> ScoreTable:
    lines = Lines(text)
    blocks = _find_blocks(lines)
    table = ScoreTable(tuple(blocks), tuple(lines.families(blocks, counted=False)))
    return apply_remark(table, text)


def spell(table: ScoreTable) -> str:
    """Variables go by name, or by number if any name would confuse another program."""
    labels = list(table.names)
    if not all(map(_PLAIN_NAME.fullmatch, labels)):
        labels = [str(node) for node in range(len(labels))]
    lines = ["META pss_version = 0.1", spell_remark(table, labels)]
    if table.max_parents is not None:
        lines.append(f"META parent_limit = {table.max_parents}")
    for label, families in zip(labels, table.families, strict=True):
        lines.extend(["", f"VAR {label}", *spell_sets(families, labels, counted=False)])
    return "\n".join([*lines, ""])


def _find_blocks(lines: Lines) -> dict[str, Longs]:
    is_score = np.ones(len(lines), np.bool_)
    starts: dict[str, int] = {}
    for line in lines.starting_with(b"MmVv"):
        keyword, *rest = lines.words(line)
        is_score[line] = keyword.upper() not in ("META", "VAR")
        if keyword.upper() == "VAR":
            if len(rest) != 1:
                raise lines.error(line, "expected VAR and one name, without spaces")
            if starts.setdefault(rest[0], line) != line:
                raise lines.error(line, f"variable {rest[0]!r} is listed twice")
    if not starts:
        raise InputError("the file has no VAR line")
    cuts = np.cumsum(is_score, dtype=np.int64)[list(starts.values())]
    early, *blocks = np.split(np.flatnonzero(is_score), cuts.tolist())
    if len(early):
        raise lines.error(early[0], "expected META or VAR")
    return dict(zip(starts, blocks, strict=True))
