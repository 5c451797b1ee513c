"""Finding the separator and the first row of a delimited file from its opening lines."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from dagsmith.data.limits import check_shape
from dagsmith.data.numerals import is_number

SPACES = " "
OPENING_LINES = 100
# The comma comes last because it also occurs inside numbers, and ties go to the earliest.
_SEPARATORS = "\t;|,"
_QUOTED = re.compile(r'"[^"]*"')


@dataclass(frozen=True)
class Layout:
    """The separator, where `SPACES` means any run of them, and the lines above the table."""

    separator: str
    preamble: int


def find_layout(opening: Sequence[str], header: bool) -> Layout:
    """The layout of a file that starts with the lines `opening`."""
    # Quoted cells become one letter, and their line breaks move aside to keep the numbering.
    masked = _QUOTED.sub(_mask, "\n".join(opening)).split("\n")
    lines = [line for line in masked if line.strip()]
    separator = _find_separator([line for line in lines if not line.startswith("#")] or lines)
    if separator != SPACES:
        check_shape(0, max((line.count(separator) for line in lines), default=0))
        rows = [line.split(separator) for line in masked]
    else:
        # A comment may by chance have as many words as the table has columns.
        rows = [["#"] if line.startswith("# ") else line.split() for line in masked]
    first = first_row(rows, header)
    breaks = sum(line.count("\r") for line in masked[:first])
    return Layout(separator, first + breaks)


def title_notes(above: Sequence[str], start: str) -> tuple[str, ...]:
    """A note if there is text in the lines `above` the place where a table starts."""
    title = next((line for line in above if line.strip(",;|\t ")), "")
    return (f"the table starts at {start}, below the title {title[:60]!r}",) if title else ()


def reach(cells: Sequence[str]) -> int:
    """The number of cells up to the last one that is filled."""
    count = len(cells)
    while count and not cells[count - 1].strip():
        count -= 1
    return count


def _mask(quoted: re.Match[str]) -> str:
    return "" if quoted[0] == '""' else "q" + "\r" * quoted[0].count("\n")


def _find_separator(lines: Sequence[str]) -> str:
    def agreement(separator: str) -> int:
        counts = Counter(line.count(separator) for line in lines if separator in line)
        return max(counts.values(), default=0)

    best = max(_SEPARATORS, key=agreement)
    if agreement(best) > len(lines) / 2 or (lines and best in lines[0]):
        return best
    # Spaces are also found in labels, so they separate only where nearly all lines agree.
    widths = Counter(len(line.split()) for line in lines)
    for width, count in widths.most_common(1):
        if width > 1 and count >= 0.8 * len(lines) and _has_spaced_header(lines, width):
            return SPACES
    return max(reversed(_SEPARATORS), key=agreement) if agreement(best) > 1 else ","


def _has_spaced_header(lines: Sequence[str], width: int) -> bool:
    """One word on top names a single column, unless it is a title above names and numbers."""
    if len(lines[0].split()) > 1:
        return True
    names, last = lines[1].split(), lines[-1].split()
    return len(names) == width and not any(map(is_number, names)) and all(map(is_number, last))


def first_row(rows: Sequence[Sequence[str]], header: bool) -> int:
    """The index of the first row that is not empty, a comment or a title."""
    filled = [at for at, row in enumerate(rows) if reach(row)]
    if not filled:
        return 0
    width = Counter(reach(rows[at]) for at in reversed(filled)).most_common(1)[0][0]
    # Empty columns at the left would make a title look wide.
    margin = min(len(rows[at]) - reach(rows[at][::-1]) for at in filled)
    for at, following in pairwise(filled):
        row = rows[at]
        if row[0].startswith("#") and (reach(row) != width or rows[following][0].startswith("#")):
            continue
        if header and _groups_names(row[margin:width], rows[following:], margin, width):
            continue
        set_apart = following > at + 1 and reach(row) < width
        narrow = reach(row) - margin <= (width - margin) / 2
        # Numbers straight below mean that this is the header, however short.
        heads_numbers = following == at + 1 and all(map(is_number, rows[following]))
        if not header or heads_numbers or not (set_apart or narrow):
            return at
    return filled[-1]


def _groups_names(
    cells: Sequence[str], below: Sequence[Sequence[str]], margin: int, width: int
) -> bool:
    """Whether `cells` are a few captions, as merged cells leave them, above a row of names."""
    blanks = sum(not cell.strip() for cell in cells)
    if blanks < max(2, len(cells) / 2) or reach(below[0]) != width:
        return False
    names = below[0][margin:width]
    pairs = (pair for row in below[1:] for pair in zip(names, row[margin:], strict=False))
    return all(name.strip() and not is_number(name) for name in names) and not any(
        name == cell for name, cell in pairs
    )
