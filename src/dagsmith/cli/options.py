"""Options that several commands share. Each is named as the keyword that the Python API takes."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from typing import Any

from dagsmith.cli.settings import FLAGS

_FOR_THE_SHELL = {"run", "version", "json", "input", "graph", "output", "oracle", *FLAGS}


def keywords(options: Namespace) -> dict[str, Any]:
    """The options that were given, for the API, which alone knows their defaults."""
    return {name: value for name, value in vars(options).items() if name not in _FOR_THE_SHELL}


def input_files(options: Namespace) -> list[str]:
    return [
        getattr(options, name)
        for name in ("input", "knowledge", "start", "oracle")
        if name in options
    ]


def add_table_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading a table", argument_default=SUPPRESS).add_argument
    add(
        "--no-header",
        dest="header",
        action="store_false",
        default=SUPPRESS,
        help="the first row is data; columns are named V1, V2, ...",
    )
    for kind in ("discrete", "continuous"):
        add(f"--{kind}", action="append", metavar="NAME", help=f"read this column as {kind}")
    add("--all-discrete", action="store_true", help="read every column as discrete")


def add_score_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("score", argument_default=SUPPRESS).add_argument
    add(
        "--score",
        metavar="NAME",
        help="bic, aic, loglik, l0, bdeu, bge or k2 (default: suited to the data, with a penalty "
        "per arc; the output names it)",
    )
    add("--iss", type=float, metavar="X", help="imaginary sample size of bdeu (default: 1)")
    add("--edge-penalty", type=float, metavar="X", help="taken off the score for each arc")


def add_test_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("test", argument_default=SUPPRESS).add_argument
    add(
        "--test",
        metavar="NAME",
        help="g2, g2-adf, x2, x2-adf, cor, fisher-z, bic or bayes-factor (default: g2 for discrete "
        "columns, cor for continuous)",
    )
    add("--alpha", type=float, metavar="X", help="the level of significance (default: 0.05)")


def add_knowledge_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("knowledge", argument_default=SUPPRESS).add_argument
    for flag, verb in (("--require", "must"), ("--forbid", "must not")):
        add(flag, action="append", nargs=2, metavar=("A", "B"), help=f"A -> B {verb} be an arc")
    add("--max-parents", type=int, metavar="K", help="the most parents of any node")
    add("--knowledge", metavar="FILE.toml", help="the same three, from a file")


def add_run_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("running", argument_default=SUPPRESS).add_argument
    add("--time-limit", type=float, metavar="SECONDS", help="stop then, with the best so far")
    add("--seed", type=int, metavar="N", help="of the random choices (default: 0)")
    add("--threads", type=int, metavar="N", help="how many to use (default: one for each core)")
