"""`dcnet match`."""

from typing import Any

import click

from dcnet.cli.streaming import stream, streaming_options


@click.command()
@streaming_options(None, ["table", "trees"], "table", ["tsv", "jsonl"])
def match(**given: Any) -> None:
    """Give each pair of texts a label.

    Reads FILES, or standard input, with two texts or two bracketed trees to a row.
    """
    stream("match", **given)
