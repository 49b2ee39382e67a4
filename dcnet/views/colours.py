"""Numbers as colours, from orange through white to blue, which colour-blind readers tell apart."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

# Even the ends are light enough for black text, with a contrast above WCAG's 4.5.
_LOW, _MIDDLE, _HIGH = (230, 126, 20), (250, 250, 250), (62, 146, 214)
_MISSING = (217, 217, 217)


class Scale(NamedTuple):
    """The range of a legend, its title, and the decimals to which numbers are written."""

    low: float
    high: float
    title: str = ""
    decimals: int = 2

    @classmethod
    def around_zero(cls, values: Iterable[float], title: str = "") -> "Scale":
        """The narrowest scale that holds the values and is white at zero."""
        sizes = [abs(value) for value in values if math.isfinite(value)]
        limit = max(sizes, default=0) or 1
        if limit >= 100 or all(size == int(size) for size in sizes):
            return cls(-limit, limit, title, 0)
        return cls(-limit, limit, title, max(2, 1 - math.floor(math.log10(limit))))

    def rgb(self, value: float) -> tuple[int, ...]:
        """Red, green and blue, up to 255; grey for NaN."""
        if math.isnan(value):
            return _MISSING
        place = 2 * (value - self.low) / (self.high - self.low) - 1
        end, share = _HIGH if place > 0 else _LOW, min(abs(place), 1)
        return tuple(round(white + share * (full - white)) for white, full in zip(_MIDDLE, end))

    def colour(self, value: float) -> str:
        """The colour as `#rrggbb`."""
        return "#" + bytes(self.rgb(value)).hex()

    def number(self, value: float) -> str:
        """The value as it is written in a drawing; a dash for NaN."""
        return "–" if math.isnan(value) else f"{value:z.{self.decimals}f}".replace("-", "−")


class Heat(NamedTuple):
    """A number for each node in post-order, and the scale on which to show them."""

    values: Sequence[float]
    scale: Scale
