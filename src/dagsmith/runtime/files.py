"""Reading and writing whole files, gzipped or not, with every failure an `InputError`."""

import gzip
import io
import os
import shutil
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, BinaryIO

lazy from charset_normalizer import from_bytes

from dagsmith.runtime.errors import InputError

FilePath = str | os.PathLike[str]

STANDARD_INPUT = "-"
MAX_BYTES = 4 * 2**30
# Tables shrink a hundredfold at best, and files made to exhaust memory a thousandfold.
MAX_EXPANSION, ALWAYS_UNPACKED = 300, 2**27
_BLOCK = 2**24
_GZIP_MAGIC = b"\x1f\x8b"


def format_suffix(path: FilePath) -> str:
    """The lower-case extension that names the format: `.csv` for `Data.CSV.gz`."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


@contextmanager
def opened(path: FilePath) -> Iterator[BinaryIO]:
    """A file or standard input as a seekable stream, unpacked if it is gzipped, whatever its name.

    Any failure within the block is reported with the name of the file.
    """
    name = "standard input" if path == STANDARD_INPUT else path
    try:
        with _open(path) as file:
            _check_size(os.fstat(file.fileno()).st_size if name is path else 0)
            stream = file if name is path and file.seekable() else _drain(file)
            is_gzipped = stream.read(2) == _GZIP_MAGIC
            stream.seek(0)
            yield _drain(gzip.GzipFile(fileobj=stream), stream) if is_gzipped else stream
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"cannot read {name}: the gzip data is cut off or corrupt") from error
    except InputError as error:
        raise InputError(f"cannot read {name}: {error}") from error.__cause__
    except OSError as error:
        raise InputError(f"cannot read {name}: {_reason(error, path)}") from error


def read_bytes(path: FilePath) -> bytes:
    """The content of a file, which may be gzipped."""
    with opened(path) as file:
        return file.read()


def read_text(path: FilePath) -> str:
    """The text of a file, which may be gzipped."""
    with opened(path) as file:
        text = decode(file.read())
    # Beside line feeds, a carriage return may be part of a quoted name.
    return text if "\n" in text else text.replace("\r", "\n")


def text_blocks(file: BinaryIO) -> Iterator[bytes]:
    """The text of a stream as UTF-8, in blocks of whole lines."""
    while True:
        start = file.tell()
        file.seek(start + _BLOCK)
        size = _BLOCK + len(file.readline())
        file.seek(start)
        if not (block := file.read(size)):
            return
        # UTF-16, which alone has zero bytes, cannot be cut at the byte of a line feed.
        yield as_utf8(block + file.read() if b"\0" in block else block)


def as_utf8(raw: bytes) -> bytes:
    return raw if raw.isascii() and b"\0" not in raw else decode(raw).encode()


def decode(raw: bytes) -> str:
    """The text in `raw`, which may be UTF-8, UTF-16 or Windows-1252."""
    # Tables are not prose: judged by how natural a longer sample looks, some valid UTF-8 is
    # taken for Windows-1252, and text dense in symbols is rejected.
    encodings = ["utf_8", "utf_16", "cp1252"]
    match = from_bytes(raw, steps=1, chunk_size=1, threshold=100, cp_isolation=encodings).best()
    if match is None:
        raise InputError("it is not text in UTF-8, UTF-16 or Windows-1252")
    return str(match)


def check_unpacked(size: int, packed_size: int) -> None:
    """Refuse compressed data that grows beyond the limits."""
    _check_size(size)
    if size > max(ALWAYS_UNPACKED, MAX_EXPANSION * packed_size):
        raise InputError(
            f"it unpacks to more than the limit of {MAX_EXPANSION} times its size; "
            "if that is as it should be, save it without compression"
        )


def write_whole(path: FilePath, content: bytes | Iterable[bytes]) -> None:
    """Write a file whole or not at all, gzipped if its name ends in `.gz`."""
    pieces = [content] if isinstance(content, bytes) else content
    if os.fspath(path).lower().endswith(".gz"):
        pieces = (gzip.compress(piece, compresslevel=6, mtime=0) for piece in pieces)
    try:
        target = Path(path)
        if target.exists() and not target.is_file():
            # A pipe or a device must be written to, never replaced.
            with target.open("wb") as file:
                file.writelines(pieces)
        else:
            _replace(Path(os.path.realpath(target)), pieces)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot write {path}: {_reason(error, path)}") from error


def _replace(target: Path, pieces: Iterable[bytes]) -> None:
    # A rename is atomic only within one file system, so the draft lies beside the target.
    draft = target.with_name(f".{os.urandom(8).hex()}.part")
    try:
        with draft.open("xb") as file:
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _open(path: FilePath) -> Any:
    if path == STANDARD_INPUT:
        if not hasattr(sys.stdin, "buffer"):
            raise InputError("it is closed")
        return nullcontext(sys.stdin.buffer)
    try:
        return Path(path).open("rb")
    except ValueError as error:
        raise InputError(str(error)) from error


def _drain(stream: io.BufferedIOBase, packed: BinaryIO | None = None) -> io.BytesIO:
    content = io.BytesIO()
    while block := stream.read(2**20):
        content.write(block)
        check_unpacked(content.tell(), packed.tell() if packed else content.tell())
    content.seek(0)
    return content


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"it holds more than the limit of {MAX_BYTES:,} bytes")


def _reason(error: OSError | ValueError, path: FilePath) -> str:
    if Path(path).is_dir():
        return "it is a folder, not a file"
    return str(getattr(error, "strerror", None) or error).lower()
