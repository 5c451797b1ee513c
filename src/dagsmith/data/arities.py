"""The data files of GOBNILP and BLIP: names, a line of arities, and then the rows.

Older GOBNILP files also give the number of variables first, and that of the rows before them.
"""

import re
from dataclasses import dataclass, replace

import numpy as np

from dagsmith.data.cells import Cells, Labels, Numbers, Sheet, as_labels, labels_of_codes
from dagsmith.data.header import column_names
from dagsmith.data.limits import check_states
from dagsmith.data.marks import is_missing_word
from dagsmith.data.wording import counted
from dagsmith.runtime.errors import InputError

_is_count = re.compile(r"0|[1-9][0-9]{0,17}").fullmatch
_FEWEST_COLUMNS = 3


@dataclass(frozen=True)
class Preamble:
    """What the lines of counts promise, where a file has them."""

    rows: int | None = None
    has_names: bool = True


def without_counts(opening: list[str], is_dat: bool) -> tuple[list[str], Preamble]:
    """The opening lines, with those that hold counts or comments emptied."""
    filled = [at for at, line in enumerate(opening) if line.strip() and line.lstrip()[0] != "#"]
    words = [opening[at].split() for at in filled[:4]]
    counts, preamble = [], Preamble()
    if len(words) > 2 and len(words[1]) > 1 and words[0] == [str(len(words[1]))]:
        counts.append(filled[0])
        for place in range(2, len(words)):
            if len(words[place]) == 1 and _is_count(words[place][0]):
                counts.append(filled[place])
                has_names = place == 3 or not all(map(_is_count, words[1]))
                preamble = Preamble(int(words[place][0]), has_names)
    if not filled or not (counts or is_dat):
        return opening, preamble
    # A first line that starts with # may be the header.
    kept = {*range(0 if counts else filled[0]), *filled}.difference(counts)
    return [line if at in kept else "" for at, line in enumerate(opening)], preamble


def apply_arities(sheet: Sheet, preamble: Preamble, is_dat: bool) -> Sheet:
    """`sheet` with the states that its first row declares, if that row holds arities."""
    is_expected = is_dat or preamble.rows is not None
    arities = [_first_count(cells) for cells in sheet.columns] if sheet.rows > 1 else []
    is_spare = preamble.rows == sheet.rows - 1
    if arities and all(arities) and (is_spare or _are_arities(sheet, arities, is_expected)):
        sheet = _declare(sheet, arities)
    if preamble.rows not in (None, sheet.rows):
        raise InputError(
            f"it promises {counted(preamble.rows or 0, 'row')}, and has {sheet.rows:,}"
        )
    return sheet


def _first_count(cells: Cells) -> int:
    first = as_labels(cells, slice(1))
    text = first.texts[first.codes[0]].strip()
    return int(text) if _is_count(text) else 0


def _are_arities(sheet: Sheet, arities: list[int], is_expected: bool) -> bool:
    """A row of data would hardly lie above all the others in most columns."""
    is_wide = len(arities) >= _FEWEST_COLUMNS
    if not is_expected and not (is_wide and sheet.rows > 2 * max(arities)):
        return False
    fitting = full = from_zero = 0
    for cells, arity in zip(sheet.columns, arities, strict=True):
        if isinstance(cells, Numbers) and (cells.values[1:] >= arity).any():
            continue
        seen = _seen(_body(cells))
        if not _strays(seen, arity):
            fitting += 1
            full += len(seen) == arity
            from_zero += "0" in seen or not any(map(_is_count, seen))
    if fitting == len(arities) and is_expected:
        return from_zero > 0
    is_enough = fitting > len(arities) / 2 if is_expected else fitting == len(arities)
    return is_wide and is_enough and full >= fitting / 2


def _body(cells: Cells) -> Labels:
    labels = as_labels(cells, slice(1, None))
    return labels_of_codes(labels.codes, [text.strip() for text in labels.texts])


def _seen(labels: Labels) -> list[str]:
    """Any word is a label, as GOBNILP has no missing cells; BLIP writes them as ?."""
    texts = [text for text in dict.fromkeys(labels.texts) if text not in ("", "?")]
    numbered = [text for text in texts if not is_missing_word(text)]
    return numbered if numbered and all(map(_is_count, numbered)) else texts


def _strays(seen: list[str], arity: int) -> list[str]:
    """Codes run from 0; labels need only be few enough."""
    if any(map(_is_count, seen)):
        return [text for text in seen if not _is_count(text) or int(text) >= arity]
    return seen[arity:]


def _declare(sheet: Sheet, arities: list[int]) -> Sheet:
    assert sheet.lines is not None
    body = replace(sheet, rows=sheet.rows - 1, lines=sheet.lines[1:])
    columns = []
    for name, cells, arity in zip(column_names(sheet), sheet.columns, arities, strict=True):
        check_states(name, arity)
        labels = _body(cells)
        seen = _seen(labels)
        if strays := _strays(seen, arity):
            row = int(np.isin(labels.texts, strays)[labels.codes].argmax())
            raise InputError(
                f"{sheet.place(0)} gives {name!r} {counted(arity, 'state')} (codes start at 0), "
                f"but {body.place(row)} has {labels.texts[labels.codes[row]]!r}"
            )
        if all(map(_is_count, seen)):
            states = [str(code) for code in range(arity)]
        else:
            states = sorted(seen) + [f"unseen {count + 1}" for count in range(arity - len(seen))]
        columns.append(replace(labels, categorical=True, order=tuple(states), keeps_unseen=True))
    note = f"{sheet.place(0)} was read as the number of states of each column"
    return replace(body, columns=columns, notes=(*sheet.notes, note))
