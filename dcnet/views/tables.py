"""Tables of text that show themselves in a terminal and in a notebook."""

from typing import NamedTuple

from dcnet.views.svg import escape
from dcnet.views.terminal import draw_columns


class Table(NamedTuple):
    """Rows of cells under a header. A cell may hold any text."""

    header: list[str]
    rows: list[list[str]]

    def text(self) -> str:
        """The table in aligned columns."""
        return draw_columns([self.header, *self.rows])

    def html(self) -> str:
        """The table as an element of a page."""
        body = "\n".join(_row("td", row) for row in self.rows)
        head = _row("th", self.header)
        # The classes keep Jupyter from reading the text between two dollar signs as mathematics.
        return (
            '<table class="tex2jax_ignore mathjax_ignore">\n'
            f"<thead>{head}</thead>\n<tbody>\n{body}\n</tbody>\n</table>"
        )


def _row(tag: str, cells: list[str]) -> str:
    parts = (f'<{tag} style="text-align: left">{escape(cell)}</{tag}>' for cell in cells)
    return f"<tr>{''.join(parts)}</tr>"
