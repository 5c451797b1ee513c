"""The flags that stand for the keywords of `read_table`."""

from argparse import SUPPRESS, ArgumentParser

_MARK_FLAGS = {
    "--missing-in": "this mark is a missing cell in this column; repeatable",
    "--not-missing": "this mark, such as NA or ?, is a value in this column; repeatable",
}


def add_table_options(parser: ArgumentParser, has_kinds: bool = True) -> None:
    add = parser.add_argument_group("reading a table", argument_default=SUPPRESS).add_argument
    add(
        "--no-header",
        dest="header",
        action="store_false",
        default=SUPPRESS,
        help="the first row is data; columns are named V1, V2, ...",
    )
    add("--sheet", metavar="NAME", help="of a workbook, or its number (default: the fullest)")
    add(
        "--missing",
        action="append",
        metavar="MARK",
        help="another mark for a missing cell, such as -999; repeatable",
    )
    for flag, meaning in _MARK_FLAGS.items():
        add(flag, action="append", nargs=2, metavar=("NAME", "MARK"), help=meaning)
    if not has_kinds:
        return
    for kind in ("discrete", "continuous"):
        add(f"--{kind}", action="append", metavar="NAME", help=f"read this column as {kind}")
    add("--all-discrete", action="store_true", help="read every column as discrete")
    add("--ignore", action="append", metavar="NAME", help="leave this column out")
