"""Putting the line before a complaint about a file's contents."""

from collections.abc import Iterator
from contextlib import contextmanager

from dagsmith.runtime.errors import InputError


def fault(text: str, offset: int, problem: object) -> InputError:
    """Lines are counted only now, so that reading a sound file never pays for it."""
    line = text.count("\n", 0, offset) + 1
    return InputError(f"line {line}: {problem}")


@contextmanager
def at_offset(text: str, offset: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise fault(text, offset, error) from None


@contextmanager
def at_line(line: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"line {line}: {error}") from None
