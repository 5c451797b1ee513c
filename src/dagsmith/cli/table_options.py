"""The flags that stand for the keywords of `read_table`."""

from argparse import SUPPRESS, ArgumentParser


def add_table_options(parser: ArgumentParser, has_kinds: bool = True) -> None:
    add = parser.add_argument_group("reading a table", argument_default=SUPPRESS).add_argument
    add(
        "--no-header",
        dest="header",
        action="store_false",
        default=SUPPRESS,
        help="the first row is data; columns are named V1, V2, ...",
    )
    if not has_kinds:
        return
    for kind in ("discrete", "continuous"):
        add(f"--{kind}", action="append", metavar="NAME", help=f"read this column as {kind}")
    add("--all-discrete", action="store_true", help="read every column as discrete")
