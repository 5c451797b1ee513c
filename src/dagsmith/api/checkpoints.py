"""Saving the best network so far, so that a run which is killed loses little."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from dagsmith.formats.graphs import GRAPH_WRITERS
from dagsmith.formats.output import check_output
from dagsmith.learning.result import Result
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.files import FilePath, format_suffix, write_whole


def checkpointer(
    paths: Sequence[FilePath], inputs: Iterable[FilePath]
) -> Callable[[Result], None] | None:
    for path in paths:
        check_output(path, GRAPH_WRITERS, inputs)

    def keep(result: Result) -> None:
        for path in paths:
            # A disk that is full for a moment must not end the search.
            with suppress(InputError):
                write_whole(path, GRAPH_WRITERS[format_suffix(path)](result))

    return keep if paths else None
