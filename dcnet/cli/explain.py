"""`dcnet explain`."""

import logging
import os
import re
import sys
from typing import Any

import click

from dcnet.cli import options
from dcnet.cli.output import check, write
from dcnet.errors import DataError
from dcnet.pipeline.excitations import Neurons, neurons
from dcnet.pipeline.explanations import explain as explain_item
from dcnet.pipeline.inputs import MODES
from dcnet.pipeline.loading import locate
from dcnet.pipeline.probe import check_neuron, tree_model
from dcnet.text.brackets import parse_tree
from dcnet.text.files import extension_of, read_lines
from dcnet.text.limits import MAX_LINE
from dcnet.views.pages import page

log = logging.getLogger("dcnet")

_FORMATS = {"": "tree", ".txt": "tree", **options.DRAWN_EXTENSIONS}
_TREE = re.compile(r"\s*\([^\s()]*+\s*+\(.*\)\s*", re.DOTALL)


@click.command()
@click.argument("texts", nargs=-1)
@options.model("en-sentiment")
@click.option("--neuron", type=click.IntRange(0), help="Show this neuron of z, counted from 0.")
@options.choice(
    "--format", ["tree", "svg", "html"], None, "What to write.  [default: by extension, or tree]"
)
@options.output
@click.option("--corpus", metavar="FILE", help="List the phrases that most excite each neuron.")
@click.option("--top", type=click.IntRange(1), default=5, help="Phrases to list.")
@click.option("--max-words", type=click.IntRange(1), help="List no longer phrase.")
@options.choice("--input", MODES, None, "What TEXTS or the corpus hold, if it is not clear.")
@options.text_columns
@options.encoding
def explain(
    texts: tuple[str, ...],
    model: str,
    neuron: int | None,
    format: str | None,
    output: str,
    corpus: str | None,
    **given: Any,
) -> None:
    """Draw a text's tree, coloured by each phrase's prediction or by a neuron.

    TEXTS is one text or bracketed tree in quotes, or two for a matcher. Without TEXTS or
    --corpus, they come from standard input, a matcher's on two lines.
    """
    format = format or _FORMATS.get(extension_of(output))
    if not format:
        raise click.UsageError(f"{output}: end the name with .svg, .html or .txt, or give --format")
    if corpus and (texts or format == "svg"):
        raise click.UsageError("--corpus makes a table, as text or html, and takes no TEXTS")
    if not corpus and (given["input"] in ("conllu", "table") or given["text_columns"]):
        raise click.UsageError("tables and CoNLL-U are read only with --corpus")
    check(output, [locate(model), corpus or (None if texts else "-")])
    loaded = tree_model(model)
    if neuron is not None:
        check_neuron(neuron, loaded.settings.z)
    if corpus:
        found = neurons(loaded, corpus, **given)
        table = (found if neuron is None else Neurons([found[neuron]])).table()
        result = page(f"Neurons of {model}", table.html()) if format == "html" else table.text()
    else:
        texts = texts or _from_stdin(loaded.texts, given["encoding"])
        if len(texts) != loaded.texts:
            wanted = "one text, in quotes" if loaded.texts == 1 else "two texts, each in quotes"
            raise click.UsageError(f"a {loaded.kind} takes {wanted}; found {len(texts)}")
        items = [_item(text, given["input"]) for text in texts]
        explanation = explain_item(loaded, items if loaded.texts == 2 else items[0])
        if format == "tree":
            result = explanation.text(neuron, colour=output == "-" and _shows_colour())
        elif format == "html":
            result = explanation.html(neuron)
        else:
            result = explanation.picture(neuron).svg
    write([result.rstrip("\n") + "\n"], output)


def _from_stdin(count: int, encoding: str) -> tuple[str, ...]:
    if sys.stdin.isatty():
        raise click.UsageError("give a text to explain, or --corpus FILE")
    lines, size = [], 0
    for _, line in read_lines("-", encoding):
        lines.append(line)
        if (size := size + len(line) + 1) > MAX_LINE:
            raise DataError(f"<stdin>: over {MAX_LINE:,} characters; for many texts use --corpus -")
    return ("\n".join(lines),) if count == 1 else tuple(filter(str.strip, lines))


def _item(text: str, mode: str | None) -> Any:
    if mode == "trees" or (not mode and _TREE.fullmatch(text)):
        return parse_tree(text, "the tree")
    if not mode and os.path.isfile(text):  # noqa: PTH113 (a Path raises an error for a long text)
        log.warning("%s is taken as a text; to read that file, give `< FILE` or --corpus", text)
    return text.split() if mode == "tokens" else text


def _shows_colour() -> bool:
    return sys.stdout.isatty() and not os.getenv("NO_COLOR") and os.getenv("TERM") != "dumb"
