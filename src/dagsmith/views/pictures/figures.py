"""Matplotlib's figures, in one style, and with users' text never read as mathematics."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

lazy import matplotlib

from dagsmith.views.pictures.colours import FAINT, INK, MUTED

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


@contextmanager
def figure_of(width: float, height: float) -> Iterator[Any]:
    """In inches. The style holds only within the context."""
    from matplotlib.figure import Figure

    with matplotlib.rc_context(_STYLE):
        yield Figure(figsize=(width, height), layout="constrained")


def image_of(figure: Any, image_format: str) -> bytes:
    image = io.BytesIO()
    figure.savefig(image, format=image_format, dpi=144, metadata=_METADATA[image_format])
    return image.getvalue()
