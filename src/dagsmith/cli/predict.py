"""Predict a node in each row of a table, or give each row's log-likelihood."""

import math
from argparse import ArgumentParser, Namespace
from typing import Any

lazy import polars as pl

import dagsmith
from dagsmith.cli import options as shared
from dagsmith.cli import rows
from dagsmith.cli.table_options import add_table_options
from dagsmith.cli.terminal import say_notes, working


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("network", metavar="NETWORK", help="a fitted network")
    add("input", metavar="DATA", help="a table; columns are matched to nodes by name")
    add("--target", metavar="NAME", help="the node to predict from all the other cells")
    add(
        "--log-likelihood",
        action="store_true",
        help="add each row's log-likelihood, which is all that is given without a target",
    )
    rows.add_output(parser)
    add_table_options(parser, has_kinds=False)


def run(options: Namespace) -> int:
    shared.check_outputs(options, dagsmith.Table)
    network, keywords = dagsmith.read_network(options.network), shared.keywords(options)
    target, has_likelihood = keywords.pop("target"), keywords.pop("log_likelihood")
    frame, fields = pl.DataFrame(), dict[str, Any]()
    with working("predicting"):
        table = network.conform(options.input, **keywords)
        if target is not None:
            prediction = network.predict(table, target)
            frame = prediction.to_polars()
            fields = {name: getattr(prediction, name) for name in ("target", "states", "notes")}
        if has_likelihood or target is None:
            logs = network.log_likelihood(table)
            name = "log_likelihood" + "_" * (target == "log_likelihood")
            frame = pl.DataFrame([*frame, pl.Series(name, logs)])
            total = float(logs.sum())
            fields["log_likelihood"] = total if math.isfinite(total) else None
    say_notes(fields.get("notes", ()))
    rows.deliver_rows(frame, options, fields)
    return 0
