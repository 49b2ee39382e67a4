"""`dcnet parse`."""

from typing import Any

import click

from dcnet.cli import options
from dcnet.cli.streaming import stream, streaming_options
from dcnet.pipeline.inputs import MODES
from dcnet.pipeline.outputs import SENTENCE_FORMATS, VIEWS
from dcnet.text.files import extension_of


@click.command()
@streaming_options("en", MODES, "text", [*SENTENCE_FORMATS, *VIEWS])
@options.choice(
    "--layer",
    ["dependencies", "constituents"],
    None,
    "The one kind of tree for svg, html or steps.",
)
@options.beam
@click.pass_context
def parse(context: click.Context, /, **given: Any) -> None:
    """Give each sentence its tags and its tree.

    Reads FILES, or standard input. The formats `brackets`, `binary` and `outline` show
    constituents, `tagged` shows tags alone, `svg` and `html` draw both kinds of tree, and the
    others show dependencies. `steps` gives the stack, the buffer and the action at each step.
    """
    if context.get_parameter_source("format") == click.core.ParameterSource.DEFAULT:
        extension = extension_of(given["output"])
        given["format"] = options.DRAWN_EXTENSIONS.get(extension, given["format"])
    if given["layer"] and given["format"] not in VIEWS:
        raise click.UsageError(f"--layer goes with --format {' or '.join(VIEWS)}")
    stream("parse", **given)
