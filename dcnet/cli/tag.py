"""`dcnet tag`."""

from typing import Any

import click

from dcnet.cli.streaming import stream, streaming_options
from dcnet.pipeline.inputs import MODES


@click.command()
@streaming_options("en", MODES, "text", ["conllu", "tagged", "jsonl", "tsv"])
def tag(**given: Any) -> None:
    """Give each word its tags and lemma.

    Reads FILES, or standard input.
    """
    stream("tag", **given)
