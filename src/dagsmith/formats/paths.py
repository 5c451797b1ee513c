"""Choosing a format by a file's extension, and naming the file in its errors."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from dagsmith.runtime.errors import InputError
from dagsmith.runtime.files import FilePath, format_suffix


def choose_format[Format](path: FilePath, formats: Mapping[str, Format], purpose: str) -> Format:
    suffix = format_suffix(path)
    if suffix not in formats:
        raise InputError(f"{path}: to {purpose}, use one of the extensions {', '.join(formats)}")
    return formats[suffix]


@contextmanager
def naming(path: FilePath) -> Iterator[None]:
    """Put the file's name before any complaint about its contents."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
