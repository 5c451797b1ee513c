"""The entry point: choose a command, and turn its failures into messages and exit codes."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

import dagsmith
from dagsmith.cli import candidates, compare, describe, enumerate, learn, posteriors, score, test
from dagsmith.cli.terminal import BAD_INPUT, CLOSED_PIPE, INTERRUPTED, say
from dagsmith.runtime.errors import InputError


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
    options = parser.parse_args(arguments)
    if options.version:
        print(f"dagsmith {dagsmith.__version__}")
        return 0
    if "run" not in options:
        parser.print_help(sys.stderr)
        return BAD_INPUT
    return options.run(options)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="dagsmith", description=dagsmith.__doc__)
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for module in (learn, enumerate, posteriors, score, test, compare, candidates, describe):
        name = module.__name__.rpartition(".")[2]
        command = commands.add_parser(
            name, help=module.__doc__, description=module.__doc__, allow_abbrev=False
        )
        command.add_argument("--json", action="store_true", help="print the result as JSON")
        command.set_defaults(run=module.run)
        module.add_arguments(command)
    return parser
