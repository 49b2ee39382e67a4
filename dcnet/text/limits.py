"""The stated limits on input. Past them, a reader refuses at once."""

from dcnet.errors import DataError

MAX_WORDS = 2_000  # in a sentence or tree that arrives already split
MAX_TEXT_WORDS = 10_000  # in a raw text that gets one label
MAX_NODES = 10 * MAX_WORDS  # in a bracketed tree, whose unary chains could be endless
MAX_DRAWN_WORDS = 10_000  # in one SVG or HTML document of parses, which is made in memory
MAX_BEAM = 64  # parses kept for a sentence
MAX_LINE = 10_000_000  # characters in a line of a line-based file


def check_length(words: int, where: str) -> None:
    """Refuse a pre-split sentence that is too long; `where` is such as `story.txt:7`."""
    if words > MAX_WORDS:
        raise DataError(f"{where}: the sentence has {words:,} words; the limit is {MAX_WORDS:,}")


def check_text_length(text: str, where: str) -> str:
    """Return a line or cell of raw text, unless its spaces alone show that it is too long."""
    if len(text) > 2 * MAX_TEXT_WORDS and (words := len(text.split())) > MAX_TEXT_WORDS:
        raise DataError(f"{where}: the text has {words:,} words; the limit is {MAX_TEXT_WORDS:,}")
    return text
