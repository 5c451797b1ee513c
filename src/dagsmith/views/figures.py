"""Tests and comparisons in words."""

from dagsmith.criteria.independence.bound import Verdict
from dagsmith.graph.distances import Comparison
from dagsmith.views.layout import aligned


def summarise_verdict(verdict: Verdict) -> str:
    figures = {
        "Statistic": verdict.statistic,
        "Degrees of freedom": verdict.df,
        "p-value": verdict.p_value,
    }
    return aligned(
        [
            ("Test", verdict.test_description),
            *((title, f"{value:.6g}") for title, value in figures.items() if value is not None),
            ("Verdict", "no dependence found" if verdict.independent else "dependent"),
        ]
    )


def summarise_comparison(found: Comparison) -> str:
    faults = f"{found.missing} missing, {found.extra} extra, {found.misdirected} misdirected"
    return aligned(
        [
            ("SHD between CPDAGs", f"{found.shd}  ({faults})"),
            ("SHD per true arc", _share(found.shd_per_arc)),
            ("Skeleton precision", _share(found.skeleton_precision)),
            ("Skeleton recall", _share(found.skeleton_recall)),
            ("Arrow precision", _share(found.arrow_precision)),
            ("Arrow recall", _share(found.arrow_recall)),
            ("SID", "not computed: too many nodes" if found.sid is None else str(found.sid)),
        ]
    )


def _share(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.3f}"
