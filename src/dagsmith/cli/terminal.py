"""What goes to the terminal, and the exit codes."""

import functools
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

lazy from rich.console import Console
lazy from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

import dagsmith
from dagsmith.formats.text import printable
lazy from dagsmith.runtime.clock import on_compiling

BAD_INPUT = 2
INTERRUPTED = 130
CLOSED_PIPE = 141


def say(message: str) -> None:
    print(f"dagsmith: {printable(message)}", file=sys.stderr, flush=True)


def say_notes(notes: Iterable[str]) -> None:
    for note in notes:
        say(f"note: {note}")


def deliver[Item](
    item: Item, options: Namespace, as_json: Callable[[Item], str], in_words: Callable[[Item], str]
) -> None:
    """Say an item's notes, write it to the outputs and print it."""
    say_notes(getattr(item, "notes", ()))
    # Files come before a pipe that may close, and the item is shown even if a file fails.
    try:
        with native_warnings_hidden():
            for path in options.output:
                dagsmith.write(item, path)
    finally:
        print((as_json if options.json else in_words)(item))


def exit_code(status: str) -> int:
    return INTERRUPTED if status == "interrupted" else 0


@contextmanager
def native_warnings_hidden() -> Iterator[None]:
    """The Fontconfig bundled with Graphviz warns, harmlessly, of a newer system's settings."""
    saved, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
        os.close(nowhere)


@contextmanager
def working(activity: str) -> Iterator[Callable[[str], None]]:
    """Explain a wait: say once if code is being compiled, and keep a live line on a terminal.

    Yields a function that replaces the words of that line.
    """
    announce = functools.cache(lambda: say("compiling, first run only"))
    with on_compiling(announce), _live_line(activity) as show:
        yield show


@contextmanager
def _live_line(activity: str) -> Iterator[Callable[[str], None]]:
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    columns = SpinnerColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as line:
        task = line.add_task(activity, total=None)
        yield lambda words: line.update(task, description=words)
