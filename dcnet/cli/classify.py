"""`dcnet classify`."""

from typing import Any

import click

from dcnet.cli.streaming import stream, streaming_options
from dcnet.pipeline.inputs import MODES
from dcnet.pipeline.outputs import PREDICTION_FORMATS


@click.command()
@streaming_options("en-sentiment", MODES, "lines", list(PREDICTION_FORMATS))
@click.option("--phrases", is_flag=True, help="Also give the prediction for every phrase.")
def classify(**given: Any) -> None:
    """Give each line, row or tree a label.

    Reads FILES, or standard input. The format `tsv` has the label, its probability and the text.
    """
    stream("classify", **given)
