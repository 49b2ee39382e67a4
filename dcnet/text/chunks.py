"""Reading a stream of text as stretches that never end inside a chunk.

A chunk is a run of characters that are not white space.
"""

import re
from collections.abc import Iterable, Iterator

MAX_CHUNK = 1_000  # characters; a longer run is cut into chunks of this size
MAX_GAP = 1_000  # characters of white space; this many count as a blank line

CHUNK = re.compile(rf"[^\s\ufeff]{{1,{MAX_CHUNK}}}")

_BLOCK = 1 << 13
_LINE_END = r"(?:\r\n?+|[\n\x85\u2028])"
_BREAK = re.compile(
    rf"{_LINE_END}[^\S\r\n\x85\u2028]*+{_LINE_END}|\u2029|(?<!\s)\s{{{MAX_GAP}}}",
)


def stretches(text: str | Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Yield all of the text in short stretches, each with whether a paragraph ends after it."""
    rest = ""
    for piece in (text,) if isinstance(text, str) else text:
        for at in range(0, len(piece), _BLOCK):
            rest += piece[at : at + _BLOCK]
            spaced = rest.replace("\ufeff", " ")
            start = 0
            for match in _BREAK.finditer(spaced):
                yield rest[start : match.end()], True
                start = match.end()
            end = start + _settled(spaced[start:])
            if end > start:
                yield rest[start:end], False
            rest = rest[end:]
    yield rest, True


def _settled(text: str) -> int:
    """The length up to the last chunk that later text cannot lengthen."""
    if not text or text[-1].isspace():
        return len(text.rstrip())
    run = len(text.rsplit(None, 1)[-1])
    if run > MAX_CHUNK:
        return len(text) - (run - 1) % MAX_CHUNK - 1
    return len(text[:-run].rstrip())
