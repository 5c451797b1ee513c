"""Jaakkola's format (.jkl, .scores): a count of variables, then a counted block for each."""

import numpy as np

from dagsmith.candidates.table import ScoreTable
from dagsmith.formats.local_scores.lines import Lines, spell_sets, whole_number
from dagsmith.formats.local_scores.remark import apply_remark, spell_remark
from dagsmith.runtime.arrays import Longs
from dagsmith.runtime.errors import InputError


def parse(text: bytes) -> ScoreTable:
    lines = Lines(text)
    blocks = _find_blocks(lines)
    table = ScoreTable(tuple(blocks), tuple(lines.families(blocks, counted=True)))
    return apply_remark(table, text)


def spell(table: ScoreTable) -> str:
    """Variables go by number, as some programs require. Their names follow the last block, in a
    comment, where programs that know no comments have stopped reading."""
    labels = [str(node) for node in range(len(table.names))]
    lines = [str(len(labels))]
    for label, families in zip(labels, table.families, strict=True):
        lines.append(f"{label} {len(families.scores)}")
        lines.extend(spell_sets(families, labels, counted=True))
    return "\n".join([*lines, spell_remark(table, labels), ""])


def _find_blocks(lines: Lines) -> dict[str, Longs]:
    if not len(lines):
        raise InputError("the file holds no scores")
    size = whole_number(" ".join(lines.words(0)))
    if size < 1:
        raise lines.error(0, "expected the number of variables")
    blocks: dict[str, Longs] = {}
    at = 1
    while len(blocks) < size:
        if at == len(lines):
            raise InputError(f"the file is cut short: it has {len(blocks)} of {size} variables")
        name, *rest = lines.words(at)
        count = whole_number(" ".join(rest))
        if count < 0:
            after = f" after the sets of {next(reversed(blocks))!r}" if blocks else ""
            raise lines.error(at, f"expected a variable and its number of parent sets{after}")
        if name in blocks:
            raise lines.error(at, f"variable {name!r} is listed twice")
        left = len(lines) - at - 1
        if count > left:
            raise lines.error(
                at, f"the file is cut short: variable {name} has {left} of its {count} parent sets"
            )
        blocks[name] = np.arange(at + 1, at + 1 + count)
        at += 1 + count
    if at < len(lines):
        raise lines.error(at, f"more follows the last of the {size} variables")
    return blocks
