"""The stated limits on input. Past them, a reader refuses at once."""

from dcnet.errors import DataError

MAX_WORDS = 2_000  # in a sentence or tree that arrives already split
MAX_TEXT_WORDS = 10_000  # in a raw text that gets one label; nothing counts words further
MAX_NODES = 10 * MAX_WORDS  # in a bracketed tree, whose unary chains could be endless
MAX_ROWS = 10 * MAX_WORDS  # lines in a CoNLL-U sentence, with its comments and empty nodes
MAX_DRAWN_WORDS = 10_000  # in one SVG or HTML document of parses, which is made in memory
MAX_BEAM = 64  # parses kept for a sentence
MAX_LINE = 10_000_000  # characters in a line of a line-based file
MAX_COLUMNS = 16_384  # in a table, as in a spreadsheet


def check_length(words: int, where: str) -> None:
    """Refuse a pre-split sentence that is too long; `where` is such as `story.txt:7`."""
    if words > MAX_WORDS:
        found = f"over {MAX_TEXT_WORDS:,}" if words > MAX_TEXT_WORDS else f"{words:,}"
        raise DataError(f"{where}: the sentence has {found} words; the limit is {MAX_WORDS:,}")
