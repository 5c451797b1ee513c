"""Options that several commands share. Each is named as the keyword that the Python API takes."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from typing import Any

from dagsmith.cli.settings import FLAGS
from dagsmith.runtime.errors import InputError
lazy from dagsmith.api import output

_FOR_THE_SHELL = {
    "run",
    "version",
    "json",
    "input",
    "graph",
    "network",
    "output",
    "oracle",
    "consensus",
    "threshold",
    "independences",
    *FLAGS,
}
EVIDENCE_FLAGS = {
    "--given": "an observed state or number; repeatable",
    "--do": "one that is set by an intervention; repeatable",
}
_PAIR_FLAGS = {
    "--require": "A -> B is an arc",
    "--forbid": "A -> B is no arc",
    "--adjacent": "an arc joins them, in either direction",
    "--not-adjacent": "no arc joins them",
    "--ancestor": "a directed path leads from A to B",
    "--not-ancestor": "none does",
    "--before": "all such pairs hold in one topological order",
}


def keywords(options: Namespace) -> dict[str, Any]:
    """The options that were given, for the API, which alone knows their defaults."""
    given = {name: value for name, value in vars(options).items() if name not in _FOR_THE_SHELL}
    if "independent" in given:
        given["independent"] = [(each[:1], each[1:2], each[2:]) for each in given["independent"]]
    if "parent_limits" in given:
        limits = given["parent_limits"]
        given["parent_limits"] = {name: int(k) if k.isdecimal() else k for name, k in limits}
    for kind in ("given", "do"):
        if f"{kind}_pairs" in given:
            given[kind] = _findings(given.pop(f"{kind}_pairs"))
    return given


def _findings(pairs: list[list[str]]) -> dict[str, str]:
    found: dict[str, str] = {}
    for name, value in pairs:
        if found.setdefault(name, value) != value:
            raise InputError(f"{name!r} cannot be both {found[name]!r} and {value!r}")
    return found


def input_files(options: Namespace) -> list[str]:
    names = ("input", "graph", "network", "knowledge", "start", "oracle")
    return [getattr(options, name) for name in names if name in options]


def add_output(parser: ArgumentParser, formats: str) -> None:
    parser.add_argument(
        "-o",
        "--output",
        action="append",
        default=[],
        metavar="FILE",
        help=f"write {formats}; repeatable",
    )


def check_outputs(options: Namespace, kind: type) -> None:
    output.check_outputs(options.output, kind, input_files(options))


def add_evidence_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("evidence", argument_default=SUPPRESS).add_argument
    for flag, meaning in EVIDENCE_FLAGS.items():
        dest = f"{flag.removeprefix('--')}_pairs"
        add(flag, dest=dest, action="append", nargs=2, metavar=("NAME", "VALUE"), help=meaning)


def add_score_options(parser: ArgumentParser, is_repeatable: bool = False) -> None:
    add = parser.add_argument_group("score", argument_default=SUPPRESS).add_argument
    add(
        "--score",
        action="append" if is_repeatable else "store",
        metavar="NAME",
        help="bic, aic, loglik, l0, bdeu, bds, qnml, k2 or bge (default: suited to the data, "
        "with a penalty per arc; the output names it)",
    )
    add("--iss", type=float, metavar="X", help="imaginary sample size of bdeu (1 if that is named)")
    add("--edge-penalty", type=float, metavar="X", help="taken off the score for each arc")
    add_discretising_options(parser)


def add_discretising_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("cutting numbers", argument_default=SUPPRESS).add_argument
    add(
        "--discretise",
        "--discretize",
        metavar="METHOD",
        help="hartemink, quantile or width (default: hartemink, for a mixed table that needs it)",
    )
    add("--bins", type=int, metavar="N", help="how many intervals (default: 3 to 6, by the rows)")


def add_incomplete_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--incomplete",
        default=SUPPRESS,
        metavar="WAY",
        help="with missing cells: em, available or drop (default: available cases for algorithms "
        "that only test, and structural EM for the others)",
    )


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
    add("--knowledge", metavar="FILE.toml", help="any of the following, from a file")
    for flag, meaning in _PAIR_FLAGS.items():
        add(flag, action="append", nargs=2, metavar=("A", "B"), help=meaning)
    add(
        "--tier",
        dest="tiers",
        action="append",
        nargs="+",
        metavar="NAME",
        help="the next tier; no path leads from a later tier to an earlier one",
    )
    add("--independent", action="append", nargs="+", metavar="NAME", help="X Y, then those given")
    add("--polytree", action="store_true", help="no cycle, even with directions ignored")
    add("--chordal", action="store_true", help="no v-structure")
    add("--max-parents", type=int, metavar="K", help="the most parents of any node")
    add(
        "--parent-limit",
        dest="parent_limits",
        action="append",
        nargs=2,
        metavar=("NAME", "K"),
        help="the most parents of one node",
    )
    add("--max-arcs", type=int, metavar="N", help="the most arcs in all")


def add_memory_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--memory-limit",
        default=SUPPRESS,
        metavar="SIZE",
        help="such as 500M or 2G (default: half of the free memory)",
    )


def add_cluster_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--cluster", default=SUPPRESS, metavar="ADDRESS", help="a Dask scheduler to work on"
    )


def add_run_options(
    parser: ArgumentParser, is_random: bool = True, has_deadline: bool = True
) -> None:
    add = parser.add_argument_group("running", argument_default=SUPPRESS).add_argument
    if has_deadline:
        add("--time-limit", type=float, metavar="SECONDS", help="stop then, with the best so far")
    if is_random:
        add("--seed", type=int, metavar="N", help="of the random choices (default: 0)")
    add("--threads", type=int, metavar="N", help="how many to use (default: one for each core)")
