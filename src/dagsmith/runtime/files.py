"""Reading and writing whole files, gzipped or not, with every failure an `InputError`."""

import gzip
import io
import os
import shutil
import zlib
from collections.abc import Iterable
from pathlib import Path

from dagsmith.runtime.errors import InputError

FilePath = str | os.PathLike[str]

MAX_BYTES = 4 * 2**30
_GZIP_MAGIC = b"\x1f\x8b"


def format_suffix(path: FilePath) -> str:
    """The lower-case extension that names the format: `.csv` for `Data.CSV.gz`."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def read_bytes(path: FilePath) -> bytes:
    """The content of a file, decompressed if it is gzipped, whatever its name."""
    try:
        with Path(path).open("rb") as file:
            _check_size(os.fstat(file.fileno()).st_size, path)
            if file.peek(2).startswith(_GZIP_MAGIC):
                return _drain(gzip.GzipFile(fileobj=file), path)
            return _drain(file, path)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"cannot read {path}: the gzip data is cut off or corrupt") from error
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {_reason(error, path)}") from error


def decode(raw: bytes, name: FilePath = "the input") -> str:
    """The text in `raw`, which may be UTF-8, UTF-16 or Windows-1252. Errors mention `name`."""
    from charset_normalizer import from_bytes

    # Tables are not prose: judged by how natural a longer sample looks, some valid UTF-8 is
    # taken for Windows-1252, and text dense in symbols is rejected.
    encodings = ["utf_8", "utf_16", "cp1252"]
    match = from_bytes(raw, steps=1, chunk_size=1, threshold=100, cp_isolation=encodings).best()
    if match is None:
        raise InputError(f"cannot read {name}: it is not text in UTF-8, UTF-16 or Windows-1252")
    return str(match)


def read_text(path: FilePath) -> str:
    """The text of a file, which may be gzipped."""
    return decode(read_bytes(path), path)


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


def _drain(stream: io.BufferedIOBase, path: FilePath) -> bytes:
    content = io.BytesIO()
    while block := stream.read(2**20):
        content.write(block)
        _check_size(content.tell(), path)
    return content.getvalue()


def _check_size(size: int, path: FilePath) -> None:
    if size > MAX_BYTES:
        raise InputError(f"cannot read {path}: it holds more than the limit of {MAX_BYTES:,} bytes")


def _reason(error: OSError | ValueError, path: FilePath) -> str:
    if Path(path).is_dir():
        return "it is a folder, not a file"
    return str(getattr(error, "strerror", None) or error).lower()
