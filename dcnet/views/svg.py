"""Pictures in SVG, and their parts. They use no style sheet or id, so many can share a page."""

import html
import math
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from dcnet.errors import SettingsError
from dcnet.text.files import Source, extension_of
from dcnet.text.writing import replacing
from dcnet.views.colours import Scale
from dcnet.views.terminal import harmless

PAGE_WIDTH = 900  # pixels; a wider drawing would be shrunk in a notebook, so it runs downwards
WORD, SMALL = 15, 12  # font sizes
LINE, FAINT = "#6b6b6b", "#555555"
_MARGIN, _GAP = 12, 14
_LEGEND_WIDTH, _LEGEND_STEPS = 231, 21


@dataclass(frozen=True, repr=False)
class Picture:
    """A drawing that shows itself in a notebook. `body` is SVG within `width` and `height`."""

    body: str
    width: float
    height: float

    @property
    def svg(self) -> str:
        """The whole SVG document, on white so that it can be read in a dark theme."""
        width, height = (math.ceil(side) + 2 * _MARGIN for side in (self.width, self.height))
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif">\n'
            f'<rect width="{width}" height="{height}" fill="#ffffff"/>\n'
            f'<g transform="translate({_MARGIN} {_MARGIN})">\n{self.body}\n</g>\n</svg>\n'
        )

    def save(self, path: Source) -> None:
        """Write the picture to an `.svg` file."""
        if extension_of(path) not in (".svg", ""):
            raise SettingsError(f"{path}: a picture is saved as SVG, so end the name with .svg")
        with replacing(path) as out:
            out.write(self.svg.encode())

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return f"<Picture of {self.width:.0f} by {self.height:.0f} pixels>"


def stack(pictures: Iterable[Picture]) -> Picture:
    """The pictures one below another."""
    parts, width, y = [], 0.0, 0.0
    for picture in pictures:
        if picture.body:
            parts.append(f'<g transform="translate(0 {y:.1f})">\n{picture.body}\n</g>')
            width, y = max(width, picture.width), y + picture.height + _GAP
    return Picture("\n".join(parts), width, max(y - _GAP, 0))


def paragraph(words: str, width: float) -> Picture:
    """A caption, in lines about as wide as the drawing that it goes with."""
    lines: list[str] = []
    for word in words.split():
        if lines and text_width(f"{lines[-1]} {word}") <= min(max(width, 560), PAGE_WIDTH):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    body = "\n".join(text(line, 0, 20 * row + 10, anchor="start") for row, line in enumerate(lines))
    return Picture(body, max(map(text_width, lines), default=0), 20 * len(lines))


def legend(scale: Scale) -> Picture:
    """The scale's title over a bar of its colours, with the numbers at its ends and middle."""
    top, step = 18 * bool(scale.title), _LEGEND_WIDTH // _LEGEND_STEPS
    parts = [text(scale.title, 0, 6, SMALL, "start", FAINT)] if scale.title else []
    for i in range(_LEGEND_STEPS):
        fill = scale.colour(scale.low + (scale.high - scale.low) * i / (_LEGEND_STEPS - 1))
        parts.append(f'<rect x="{i * step}" y="{top}" width="{step}" height="10" fill="{fill}"/>')
    for share, anchor in (0, "start"), (0.5, "middle"), (1, "end"):
        number = scale.number(scale.low + share * (scale.high - scale.low))
        parts.append(text(number, share * _LEGEND_WIDTH, top + 20, SMALL, anchor, FAINT))
    return Picture("\n".join(parts), max(_LEGEND_WIDTH, text_width(scale.title, SMALL)), top + 27)


def text(
    words: str, x: float, y: float, size: int = WORD, anchor: str = "middle", fill: str = "#000000"
) -> str:
    """An element with one line of text, whose middle is at the height `y`."""
    return (
        f'<text x="{x:.1f}" y="{y + 0.35 * size:.1f}" font-size="{size}" text-anchor="{anchor}" '
        f'fill="{fill}">{escape(words)}</text>'
    )


def lines(path: Iterable[str]) -> str:
    """An element that strokes the pieces of a path."""
    return f'<path d="{" ".join(path)}" fill="none" stroke="{LINE}" stroke-width="1.2"/>'


def escape(words: str) -> str:
    """Text as it is safe in XML and HTML, between tags or in an attribute."""
    return html.escape(harmless(words))


def text_width(words: str, size: int = WORD) -> float:
    """Pixels enough for the text in any usual sans-serif font; the reader's is not known."""
    return size * sum(map(_ems, harmless(words)))


@lru_cache(maxsize=4096)
def _ems(character: str) -> float:
    category = unicodedata.category(character)
    if category in ("Mn", "Me", "Cf"):
        return 0
    if category in ("So", "Cn"):  # emoji, including those newer than Python's tables
        return 1.35
    if unicodedata.east_asian_width(character) in "WF" or character in "mwMW@%—…":
        return 1
    if character in " fijlrtI!'(),-./:;[]|":
        return 0.38
    if character.isascii():
        return 0.78 if character.isupper() or character in "#&+<=>^~" else 0.62
    return 0.9 if character.isupper() else 0.75
