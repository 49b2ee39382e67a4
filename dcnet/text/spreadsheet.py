"""Tab-separated cells that are safe to open in a spreadsheet, and those that one has saved."""

import re
from collections.abc import Iterable

QUOTED = re.compile(r'"(?:[^"]|"")*+"')

_BREAK = re.compile("\r\n|[\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]")
_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_SPECIAL = tuple('=+-@＝＋－＠"')  # these open a formula, or a cell that runs on to the next quote


def tsv_row(cells: Iterable[str]) -> str:
    """The cells on one line, without a line end.

    Tabs and line breaks become spaces. An apostrophe goes before a cell that would open as a
    formula or as a quoted cell.
    """
    return "\t".join(map(_as_text, cells))


def unquote(cell: str) -> str:
    """Undo the quoting that a spreadsheet gives a cell with a quote mark or a comma in it."""
    if cell[:1] == '"' and ('"' in cell[1:-1] or "," in cell) and QUOTED.fullmatch(cell):
        return cell[1:-1].replace('""', '"')
    return cell


def _as_text(cell: str) -> str:
    cell = _BREAK.sub(" ", cell)
    if cell.lstrip().startswith(_SPECIAL) and not _NUMBER.fullmatch(cell):
        return "'" + cell
    return cell
