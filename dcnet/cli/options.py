"""Options that several commands share."""

from collections.abc import Callable, Iterable
from typing import Any

import click

from dcnet.text.labels import parse_label_map
from dcnet.text.limits import MAX_BEAM

Decorator = Callable[[Any], Any]

DRAWN_EXTENSIONS = {".svg": "svg", ".html": "html", ".htm": "html"}  # of -o, and their formats


def together(*decorators: Decorator) -> Decorator:
    """One decorator that adds these options, in this order."""

    def decorate(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def choice(name: str, choices: Iterable[str], default: str | None, help: str) -> Decorator:
    """An option with a fixed set of values, in any letter case."""
    kind = click.Choice(list(choices), case_sensitive=False)
    return click.option(name, type=kind, default=default, help=help)


def model(default: str | None) -> Decorator:
    """The option `--model`, which is required if it has no default."""
    rule: dict[str, Any] = {"default": default} if default else {"required": True}
    return click.option("-m", "--model", help="A bundled name or a file.", **rule)


def _label_map(_: click.Context, __: click.Parameter, text: str | None) -> dict[str, str] | None:
    return None if text is None else parse_label_map(text)


output = click.option(
    "-o", "--output", default="-", help="The file to write; - is standard output."
)
encoding = click.option("--encoding", default="utf-8", help="The encoding of the input.")
text_columns = click.option(
    "--text-column",
    "text_columns",
    multiple=True,
    help="A table's column of text, by name or number; twice for pairs.",
)
label_column = click.option("--label-column", help="A table's column of labels.")
label_map = click.option(
    "--label-map", callback=_label_map, help="Rename labels: 0=bad,1=,2=good. Empty means none."
)
tag_column = click.option(
    "--tag-column",
    type=click.IntRange(2),
    help="The tags' column in a word-and-tag file, counted from 1.  [default: the last]",
)
beam = click.option(
    "--beam",
    type=click.IntRange(1, MAX_BEAM),
    default=1,
    help="Keep this many parses; 1 is greedy.",
)
per_sentence = click.option(
    "--per-sentence", is_flag=True, help="Build one plain graph per sentence, as the tutorial does."
)
workers = together(
    click.option("--jobs", type=click.IntRange(1), default=1, help="Use this many processes."),
    click.option("--scheduler", metavar="ADDRESS", help="Use the workers of this Dask scheduler."),
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
