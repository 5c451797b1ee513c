"""The palette, and the diverging scale that colours nodes by a number."""

from collections.abc import Iterable
from typing import NamedTuple, Self

INK, MUTED, FAINT = "#14263c", "#5b6675", "#d5dde8"
BLUE, PALE_BLUE, SLATE = "#3d6ba5", "#e9f1fb", "#33465e"
OPEN = "#b5651d"
GIVEN, PALE_GIVEN = "#a87b00", "#fff4cf"
FORCED, PALE_FORCED = "#7b4bb3", "#f1e8fb"
# From Okabe and Ito's palette, so that they stay apart under colour blindness.
CHANGES = {"shared": "#9aa5b4", "extra": "#0072b2", "missing": "#d55e00", "turned": "#cc79a7"}

_DARK_BEYOND = 0.6


class Scale(NamedTuple):
    """Blue at `-limit`, white at zero and red at `limit`."""

    limit: float
    meaning: str | None = None

    @classmethod
    def spanning(cls, values: Iterable[float], meaning: str | None = None) -> Self:
        return cls(max(map(abs, values), default=0.0) or 1.0, meaning)

    def fill(self, value: float) -> str:
        from matplotlib import colormaps, colors

        return colors.to_hex(colormaps["RdBu_r"](0.5 + value / self.limit / 2))

    def ink(self, value: float) -> str:
        """A colour for text that can be read on the fill."""
        return "#ffffff" if abs(value) > _DARK_BEYOND * self.limit else INK
