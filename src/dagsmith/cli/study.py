"""Run a published experiment."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from typing import Any

from dagsmith.cli import options as shared
from dagsmith.cli.table_options import add_table_options
from dagsmith.cli.terminal import say, working
lazy from dagsmith import studies
lazy from dagsmith.formats.versioned_json import spell_fields

_CAP: dict[str, Any] = {
    "type": float,
    "metavar": "SECONDS",
    "help": "stop any run then (default: 600)",
}


def add_arguments(parser: ArgumentParser) -> None:
    studies = parser.add_subparsers(title="studies", metavar="STUDY", dest="study", required=True)

    def add_study(name: str, meaning: str, **files: Any) -> ArgumentParser:
        study = studies.add_parser(
            name, help=meaning, description=meaning, allow_abbrev=False, argument_default=SUPPRESS
        )
        add = study.add_argument
        add("input", **files)
        add("-o", "--output", required=True, metavar="FOLDER", help="its finished runs are kept")
        add(
            "--algorithm",
            dest="algorithms",
            action="append",
            metavar="NAME",
            help="one of ours, or yours as package.module:Name; repeatable (default: the study's)",
        )
        add("--threads", type=int, metavar="N", help="runs at once (default: one for each core)")
        add("--json", action="store_true", help="print the result as JSON")
        shared.add_cluster_option(study)
        return study

    _add_anytime(
        add_study(
            "anytime", "Distance from the optimum at each time cut-off (Lee and van Beek).",
            nargs="+", metavar="INSTANCE", help="local scores, or a table",
        )
    )  # fmt: skip
    _add_accuracy(
        add_study(
            "who-learns-better", "Accuracy against speed on known networks (Scutari and others).",
            nargs="+", metavar="NETWORK", help="a discrete or Gaussian network",
        )
    )  # fmt: skip
    _add_climate(
        add_study(
            "climate", "Gaussian networks and teleconnections of a gridded table.",
            metavar="DATA", help="a column for each cell",
        )
    )  # fmt: skip


def _add_anytime(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--seeds", type=int, metavar="N", help="for each random algorithm (default: 10)")
    add("--cutoffs", type=float, nargs="+", metavar="SECONDS", help="default: by size")
    add("--best-known", metavar="FILE", help="with the columns instance, best_known and proof")
    add("--score", dest="scores", action="append", metavar="NAME", help="default: bic and bdeu")
    add("--max-parents", type=int, metavar="K", help="in a table's local scores (default: 6)")
    add("--budget", type=int, metavar="N", help="sets a variable (default: all, to 60 variables)")
    add_table_options(parser)


def _add_accuracy(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--samples", type=int, metavar="N", help="of each size (default: 20)")
    add("--ratios", type=float, nargs="+", metavar="X", help="rows a parameter (default: 0.1 to 5)")
    add("--cap", **_CAP)


def _add_climate(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--coordinates", metavar="FILE", help="unless columns are named like lon-150_lat5")
    add("--source", type=float, nargs=2, metavar=("LON", "LAT"), help="default: El Nino's region")
    add("--long-range", type=float, metavar="KM", help="of a teleconnection (default: 3,000)")
    add("--edge-penalty", type=float, metavar="X", help="default: as for learn")
    add("--cap", **_CAP)
    add_table_options(parser)


def run(options: Namespace) -> int:
    keywords = shared.keywords(options)
    study = getattr(studies, keywords.pop("study").replace("-", "_"))
    try:
        with working("reading") as show:
            found = study(
                options.input,
                options.output,
                progress=lambda done, count: show(f"{done:,} of {count:,} runs"),
                **keywords,
            )
    except KeyboardInterrupt:
        say("the finished runs are saved, and the same command goes on from them")
        raise
    fields = {"summary": found.summary, "outputs": list(map(str, found.outputs))}
    print(spell_fields(fields) if options.json else found.report)
    return 0
