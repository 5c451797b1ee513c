"""Refusing a small workbook that would fill the memory, before fastexcel opens it."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from dagsmith.data import limits
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.files import check_unpacked

_FILLED_CELL = re.compile(rb""" r=["']([A-Z]{1,9})([0-9]{1,18})["'][^<>]*(?<!/)>""")
_PIECE = 2**22


def check_workbook(raw: bytes) -> None:
    if not raw.startswith(b"PK"):
        return
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            check_unpacked(sum(member.file_size for member in archive.infolist()), len(raw))
            for member in archive.infolist():
                _check_extent(_pieces(archive, member))
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"it is a damaged or encrypted workbook ({error})") from error


def _pieces(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """They overlap by a tag. A member that holds more than it declares fails its checksum."""
    with archive.open(member) as stream:
        tail = b""
        while piece := stream.read(_PIECE):
            yield tail + piece
            tail = piece[-256:]


def _check_extent(pieces: Iterator[bytes]) -> None:
    """fastexcel holds the whole rectangle from A1 to the last filled row and column."""
    rows = columns = 0
    for piece in pieces:
        if cells := _FILLED_CELL.findall(piece):
            letters, numbers = map(set, zip(*cells, strict=True))
            rows = max(rows, *map(int, numbers))
            columns = max(columns, *map(_column_number, letters))
        if rows * columns > limits.MAX_WORKBOOK_CELLS:
            raise InputError(
                f"a sheet reaches row {rows:,} and column {columns:,}, more than the limit of "
                f"{limits.MAX_WORKBOOK_CELLS:,} cells: delete stray cells, or save it as CSV"
            )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))
