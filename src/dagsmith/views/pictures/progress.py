"""The best score and the bound against time."""

import io
from typing import Any

from dagsmith.formats.text import printable
from dagsmith.learning.result import Result
from dagsmith.search.problem import Improvement
from dagsmith.views.pictures.colours import BLUE, FAINT, INK, MUTED, OPEN

# Without dates and random identifiers, the same result gives the same file.
_METADATA: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
_STYLE: Any = {
    "svg.hashsalt": "dagsmith",
    "text.parse_math": False,
    "text.usetex": False,
    "text.color": INK,
    "font.size": 9,
    "axes.edgecolor": FAINT,
    "axes.labelcolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "axes.formatter.use_mathtext": False,
    "axes.formatter.limits": (-5, 12),
    "xtick.color": MUTED,
    "ytick.color": MUTED,
}
# Most gains come early, so a run this many times longer than its first step gets a log axis.
_LOG_TIME_RATIO = 100


def has_progress(result: Result | None) -> bool:
    return result is not None and result.score is not None and bool(result.trace)


def draw_progress(result: Result, image_format: str, title: str | None = None) -> bytes:
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(8, 3.4), layout="constrained")
        axes = figure.add_subplot()
        _draw_curves(axes, result)
        if title:
            axes.set_title(printable(title), loc="left")
        image = io.BytesIO()
        figure.savefig(image, format=image_format, dpi=144, metadata=_METADATA[image_format])
    return image.getvalue()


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
