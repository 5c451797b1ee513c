"""The best score and the bound against time."""

from typing import Any

from dagsmith.formats.text import printable
from dagsmith.learning.result import Result
from dagsmith.search.problem import Improvement
from dagsmith.views.pictures.colours import BLUE, FAINT, OPEN
from dagsmith.views.pictures.figures import figure_of, image_of

# Most gains come early, so a run this many times longer than its first step gets a log axis.
_LOG_TIME_RATIO = 100


def has_progress(result: Result | None) -> bool:
    return result is not None and result.score is not None and bool(result.trace)


def draw_progress(result: Result, image_format: str, title: str | None = None) -> bytes:
    with figure_of(8, 3.4) as figure:
        axes = figure.add_subplot()
        _draw_curves(axes, result)
        if title:
            axes.set_title(printable(title), loc="left")
        return image_of(figure, image_format)


def _draw_curves(axes: Any, result: Result) -> None:
    assert result.score is not None
    end = Improvement(max(result.seconds, result.trace[-1].seconds), result.score, result.bound)
    steps = [*result.trace, end]
    times, scores, _ = zip(*steps, strict=True)
    line = {"drawstyle": "steps-post", "marker": "o", "markersize": 4, "markevery": [0, -1]}
    axes.plot(times, scores, color=BLUE, linewidth=2, label="Best score", **line)
    if result.bound is not None:
        bounded = zip(*(step for step in steps if step.bound is not None), strict=True)
        moments, below, bounds = bounded
        axes.plot(moments, bounds, color=OPEN, linestyle="--", label="Upper bound", **line)
        axes.fill_between(moments, below, bounds, step="post", color=OPEN, alpha=0.1, linewidth=0)
    if 0 < _LOG_TIME_RATIO * times[0] < times[-1]:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:g}")
    axes.set(xlabel="Seconds", ylabel="Score (higher is better)")
    axes.grid(color=FAINT, linewidth=0.5)
    axes.figure.legend(frameon=False, loc="outside lower center", ncols=2)
