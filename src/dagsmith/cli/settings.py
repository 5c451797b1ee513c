"""Flags that stand for the fields of an algorithm's settings."""

import dataclasses
from argparse import SUPPRESS, ArgumentParser, Namespace
from typing import Any

from dagsmith.runtime.errors import InputError
lazy from dagsmith.search.registry import resolve_algorithm

# By field: the flag, an algorithm that has the field, and how the flag is read.
FLAGS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "restrict": ("--restrict", "hybrid", {"metavar": "NAME", "help": "its constraint-based part"}),
    "maximise": ("--maximise", "hybrid", {"metavar": "NAME", "help": "its score-based part"}),
    "neighbourhood": (
        "--neighbourhood",
        "anneal",
        {"metavar": "NAME", "help": "transpose, swap, insert or block-insert"},
    ),
    "parameters": (
        "--solver-parameter",
        "ilp",
        {"action": "append", "nargs": 2, "metavar": ("NAME", "VALUE"), "help": "one of SCIP's"},
    ),
    "restarts": ("--restarts", "hc", {"type": int, "metavar": "N", "help": "further climbs"}),
    "order": (
        "--order",
        "k2",
        {"nargs": "+", "metavar": "NAME", "help": "all variables, in order"},
    ),
    "max_given": (
        "--max-given",
        "pc",
        {"type": int, "metavar": "K", "help": "the most variables that a test is given"},
    ),
}


def add_algorithm(parser: ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--algorithm",
        default=default,
        metavar="NAME",
        help="auto; over orders: anneal, minobs, asobs, obs; exact: dp, astar, cpbayes, ilp; "
        "greedy: hc, tabu, sa, ges, chow-liu, k2, order; by tests: pc, gs, iamb, inter-iamb, "
        f"mmpc, hiton-pc; both: mmhc, rsmax2, hybrid (default: {default})",
    )
    group = parser.add_argument_group("settings of one algorithm", argument_default=SUPPRESS)
    for field, (flag, example, reading) in FLAGS.items():
        wording: dict[str, Any] = {"help": f"as for {example}: {reading['help']}"}
        group.add_argument(flag, dest=field, **(reading | wording))


def chosen_algorithm(options: Namespace) -> Any:
    settings: Any = resolve_algorithm(options.algorithm)
    for field, (flag, example, _) in FLAGS.items():
        if field in options:
            value = getattr(options, field)
            changed = _with(settings, field, dict(value) if field == "parameters" else value)
            if changed is None:
                raise InputError(f"{settings.name} has no {flag}; use --algorithm {example}")
            settings = changed
    return settings


def _with(settings: Any, field: str, value: Any) -> Any:
    """The settings with a new value, which a hybrid hands to the part that has the field."""
    if hasattr(settings, field):
        return dataclasses.replace(settings, **{field: value})
    for part in ("restrict", "maximise"):
        if hasattr(getattr(settings, part, None), field):
            return _with(settings, part, _with(getattr(settings, part), field, value))
    return None
