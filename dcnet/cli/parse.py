"""`dcnet parse`."""

from typing import Any

import click

from dcnet.cli import options
from dcnet.cli.streaming import stream, streaming_options
from dcnet.pipeline.inputs import MODES
from dcnet.pipeline.outputs import SENTENCE_FORMATS


@click.command()
@streaming_options("en", MODES, "text", list(SENTENCE_FORMATS))
@options.beam
def parse(**given: Any) -> None:
    """Give each sentence its tags and its tree.

    Reads FILES, or standard input. The formats `brackets`, `binary` and `outline` show
    constituents, `tagged` shows tags alone, and the others show dependencies.
    """
    stream("parse", **given)
