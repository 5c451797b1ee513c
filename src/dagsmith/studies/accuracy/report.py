"""Means over samples, the answers to the three questions, and accuracy against speed."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from typing import Any

from dagsmith.data.wording import counted
from dagsmith.studies.ledger import Row
from dagsmith.views.layout import aligned
from dagsmith.views.pictures.panels import Panel, draw_panels

Record = dict[str, Any]

_TALK_SAMPLES = 20
_CELL = ("kind", "network", "ratio", "criterion", "algorithm", "class")
_TESTS, _SCORES, _BOTH = "constraint-based", "score-based", "hybrid"
# Each question, the measure that settles it, and the sides of which the first is claimed lower.
_QUESTIONS = (
    ("Q1. Are constraint-based algorithms more accurate than score-based ones?", "shd_per_arc",
     [(_TESTS, _SCORES)]),
    ("Q2. Are hybrid algorithms more accurate than either?", "shd_per_arc",
     [(_BOTH, _TESTS), (_BOTH, _SCORES)]),
    ("Q3. Are score-based algorithms slower, in calls, than the others?", "log_calls",
     [(_TESTS, _SCORES), (_BOTH, _SCORES), (_TESTS, "tabu"), (_BOTH, "tabu")]),
)  # fmt: skip


def summarise(rows: Iterable[Row]) -> list[Record]:
    """The means over the samples of each network, size, criterion and algorithm."""
    cells = defaultdict(list)
    for row in rows:
        cells[tuple(row[name] for name in _CELL)].append(row)
    return [
        dict(zip(_CELL, cell, strict=True))
        | {
            "ratio": float(runs[0]["ratio"]),
            "size": "small" if float(runs[0]["ratio"]) < 1 else "large",
            "shd_per_arc": fmean(float(run["shd_per_arc"]) for run in runs),
            "log_calls": fmean(math.log10(max(int(run["calls"]), 1)) for run in runs),
            "seconds": fmean(float(run["seconds"]) for run in runs),
            "capped": sum(run["status"] == "time_limit" for run in runs),
        }
        for cell, runs in cells.items()
    ]


def spell_report(summary: Sequence[Record], samples: int) -> str:
    fewer = f", where the talk has {_TALK_SAMPLES}" * (samples < _TALK_SAMPLES)
    parts = [f"{counted(samples, 'sample')} of each size{fewer}."]
    groups = _grouped(summary, "kind", "size")
    for title, records in groups.items():
        rows = [["criterion, algorithm", "SHD per arc", "log10 calls", "seconds", "runs capped"]]
        for name, own in _grouped(records, "criterion", "algorithm").items():
            means = (_mean(own, each) for each in ("shd_per_arc", "log_calls", "seconds"))
            capped = sum(each["capped"] for each in own)
            rows.append([name, *(f"{each:.2f}" for each in means), str(capped or "")])
        parts.append(f"{title} samples\n{aligned(rows)}")
    for question, measure, pairs in _QUESTIONS:
        answers = [
            (title, *answer)
            for pair in pairs
            for title, records in groups.items()
            for answer in _compare(records, measure, *pair)
        ]
        parts.append(f"{question}\n{aligned(answers) or 'These algorithms cannot tell.'}")
    return "\n\n".join(parts)


def _compare(records: Sequence[Record], measure: str, one: str, other: str) -> Iterator[list[str]]:
    """A line on which side is lower, network by network; none if a side did not run."""
    means = []
    for own in _grouped(records, "network").values():
        sides = [
            [each for each in own if side in (each["class"], each["algorithm"])]
            for side in (one, other)
        ]
        if all(sides):
            means.append([_mean(side, measure) for side in sides])
    if means:
        wins, losses = sum(a < b for a, b in means), sum(a > b for a, b in means)
        first, second = map(fmean, zip(*means, strict=True))
        verdict = "yes" if wins > losses else "no" if losses > wins else "a tie"
        tally = f"{one} is lower than {other} in {wins} of {len(means)} networks"
        yield [verdict, tally, f"mean {first:.2f} against {second:.2f}"]


def draw_scatter(summary: Sequence[Record]) -> dict[str, bytes]:
    """A point for each algorithm, criterion and size."""

    def panel(network: str, records: Sequence[Record]) -> Panel:
        series = defaultdict(list)
        for each in records:
            name = each["algorithm"] + " (default score)" * (each["criterion"] == "default")
            series[name].append((10 ** each["log_calls"], each["shd_per_arc"]))
        return Panel(network, series)

    return {
        f"{title.replace(', ', '_').lower()}.png": draw_panels(
            f"{title} samples",
            [panel(*each) for each in _grouped(records, "network").items()],
            ("Calls to the criterion", "SHD per true arc"),
        )
        for title, records in _grouped(summary, "kind", "size").items()
    }


def _grouped(records: Iterable[Record], *fields: str) -> dict[str, list[Record]]:
    groups = defaultdict(list)
    for record in records:
        groups[", ".join(record[name] for name in fields)].append(record)
    return groups


def _mean(records: Iterable[Record], measure: str) -> float:
    return fmean(record[measure] for record in records)
