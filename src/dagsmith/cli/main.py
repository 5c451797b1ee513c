"""The entry point: choose a command, and turn its failures into messages and exit codes."""

import argparse
import importlib
import io
import os
import re
import sys
from collections.abc import Sequence

import dagsmith
from dagsmith.cli.options import EVIDENCE_FLAGS
from dagsmith.cli.terminal import BAD_INPUT, CLOSED_PIPE, INTERRUPTED, say
from dagsmith.runtime.errors import InputError

COMMANDS = (
    "learn", "fit", "query", "predict", "sample", "impute", "bootstrap", "validate", "enumerate",
    "posteriors", "score", "test", "compare", "candidates", "describe", "convert", "study", "plot",
    "compile",
)  # fmt: skip


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Not every console has every letter.
    try:
        code = _dispatch(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes once more on its way out, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return CLOSED_PIPE
    except (InputError, OSError) as error:
        say(f"error: {error}")
        return BAD_INPUT
    except KeyboardInterrupt:
        say("interrupted")
        return INTERRUPTED
    return code


def _dispatch(arguments: Sequence[str] | None) -> int:
    parser = build_parser()
    options = parser.parse_args(_shielded(sys.argv[1:] if arguments is None else arguments))
    if options.version:
        print(f"dagsmith {dagsmith.__version__}")
        return 0
    if "run" not in options:
        parser.print_help(sys.stderr)
        return BAD_INPUT
    return options.run(options)


def _shielded(words: Sequence[str]) -> list[str]:
    """A space before a value such as -1e-3 stops argparse from taking it for a flag."""
    values = {place + 2 for place, word in enumerate(words) if word in EVIDENCE_FLAGS}
    return [
        f" {word}" if place in values and re.match("-[^-]", word) else word
        for place, word in enumerate(words)
    ]


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="dagsmith", description=dagsmith.__doc__)
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name in COMMANDS:
        module = importlib.import_module(f"{__package__}.{name}")
        command = commands.add_parser(
            name, help=module.__doc__, description=module.__doc__, allow_abbrev=False
        )
        command.add_argument("--json", action="store_true", help="print the result as JSON")
        command.set_defaults(run=module.run)
        module.add_arguments(command)
    return parser
