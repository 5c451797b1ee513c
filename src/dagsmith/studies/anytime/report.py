"""Tables in the form of the paper's, and anytime curves."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any, NamedTuple, Self

import numpy as np

from dagsmith.data.cells import as_labels
from dagsmith.data.header import column_names
from dagsmith.data.numerals import read_numerals
from dagsmith.data.read import read_sheet
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.files import FilePath
from dagsmith.studies.anytime.instances import SIZE_CLASSES, Instance
from dagsmith.studies.ledger import Row
from dagsmith.studies.schedule import file_name
from dagsmith.views.layout import aligned
from dagsmith.views.pictures.panels import Panel, draw_panels

# Scores in published tables have three decimals.
_ROUNDING = 2e-3
_LEAST_DRAWN = 1e-4
_KEY = """Median percentage below the optimum. n: variables; d: parent sets; -: no network yet;
opt: the proved optimum; *: no optimum is proved, so the best known score stands in (best)."""


class Best(NamedTuple):
    score: float
    is_proved: bool


@dataclass(frozen=True)
class Contest:
    """All the runs on one instance. `traces` has, by algorithm and seed, (seconds, score) pairs."""

    name: str
    group: tuple[int, str]  # The size class and the score.
    sizes: tuple[int, int]
    cutoffs: tuple[float, ...]
    traces: dict[str, list[Any]]
    best: Best

    @classmethod
    def of(
        cls, instance: Instance, cutoffs: tuple[float, ...], rows: Sequence[Row], known: Best | None
    ) -> Self:
        traces = defaultdict(list)
        found = [known or Best(-math.inf, False)]
        for row in rows:
            traces[row["algorithm"]].append(json.loads(row["trace"]))
            found.append(Best(float(row["score"] or "-inf"), row["status"] == "optimal"))
        most = max(found).score
        is_proved = any(each.is_proved and each.score > most - _ROUNDING for each in found)
        group = SIZE_CLASSES.index(instance.size_class), instance.score
        sizes = len(instance.table.names), instance.table.count
        return cls(instance.name, group, sizes, cutoffs, dict(traces), Best(most, is_proved))

    def percent(self, algorithm: str, moment: float) -> float:
        """Infinite if most seeds have no network by then."""
        reached = median(
            max((score for seconds, score in trace if seconds <= moment), default=-math.inf)
            for trace in self.traces[algorithm]
        )
        if reached == -math.inf:
            return math.inf
        gap = self.best.score - reached
        return 0.0 if gap < _ROUNDING else 100 * gap / (abs(self.best.score) or 1)

    def records(self) -> Iterator[dict[str, Any]]:
        for algorithm in self.traces:
            for cutoff in self.cutoffs:
                percent = self.percent(algorithm, cutoff)
                yield {
                    "instance": self.name,
                    "size": SIZE_CLASSES[self.group[0]].name,
                    "score": self.group[1],
                    "algorithm": algorithm,
                    "cutoff": cutoff,
                    "percent": percent if percent < math.inf else None,
                    "is_from_optimum": self.best.is_proved,
                }

    def cell(self, algorithm: str, cutoff: float) -> str:
        percent = self.percent(algorithm, cutoff)
        if percent == 0:
            return "opt" if self.best.is_proved else "best"
        return "-" if percent == math.inf else f"{percent:.2f}%"


def read_best_known(path: FilePath) -> dict[str, Best]:
    sheet = read_sheet(path, True, lambda _: True)
    columns = {
        name.casefold(): [labels.texts[code].strip() for code in labels.codes]
        for name, labels in zip(column_names(sheet), map(as_labels, sheet.columns), strict=True)
    }
    scores = read_numerals(columns.get("best_known", [""]), sheet.decimal_comma).plain
    if "instance" not in columns or None in scores:
        raise InputError(f"{path} needs the column instance, and a number in each best_known")
    proofs = columns.get("proof", [""] * sheet.rows)
    return {
        name: Best(float(str(score)), proof.casefold() not in ("", "no", "false", "0"))
        for name, score, proof in zip(columns["instance"], scores, proofs, strict=True)
    }


def spell_tables(contests: Sequence[Contest]) -> str:
    tables = [_KEY]
    for title, group in _grouped(contests).items():
        first = group[0]
        columns = [(algorithm, cutoff) for cutoff in first.cutoffs for algorithm in first.traces]
        leader = next(iter(first.traces))
        rows = [
            ["", "", "", *(f"{cutoff:g} s" * (each == leader) for each, cutoff in columns)],
            ["benchmark", "n", "d", *(algorithm for algorithm, _ in columns)],
        ]
        for contest in group:
            name = contest.name + "*" * (not contest.best.is_proved)
            cells = (contest.cell(*column) for column in columns)
            rows.append([name, *(f"{size:,}" for size in contest.sizes), *cells])
        hits = (sum(each.percent(*column) == 0 for each in group) for column in columns)
        rows.append(["reached", "", "", *(f"{count}/{len(group)}" for count in hits)])
        tables.append(f"{title}\n{aligned(rows)}")
    return "\n\n".join(tables)


def draw_curves(contests: Sequence[Contest]) -> dict[str, bytes]:
    def panel(contest: Contest) -> Panel:
        moments = np.geomspace(contest.cutoffs[0] / 10, contest.cutoffs[-1], 80).tolist()
        series = {
            name: [(each, max(contest.percent(name, each), _LEAST_DRAWN)) for each in moments]
            for name in contest.traces
        }
        return Panel(contest.name, series)

    axes = "Seconds", f"% below the best ({_LEAST_DRAWN:g} if reached)"
    return {
        f"{file_name(title)}.png": draw_panels(
            title, list(map(panel, group)), axes, are_curves=True
        )
        for title, group in _grouped(contests).items()
    }


def _grouped(contests: Sequence[Contest]) -> dict[str, list[Contest]]:
    groups = defaultdict(list)
    for contest in sorted(contests, key=lambda each: (each.group, each.sizes)):
        size, score = contest.group
        groups[f"{SIZE_CLASSES[size].name} networks, {score} scores"].append(contest)
    return groups
