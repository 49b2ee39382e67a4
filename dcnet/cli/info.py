"""`dcnet info`."""

import json

import click

import dcnet
from dcnet.cli import options
from dcnet.cli.output import check, write
from dcnet.pipeline.loading import locate
from dcnet.views.terminal import draw_facts


@click.command()
@click.argument("model")
@options.as_json
def info(model: str, as_json: bool) -> None:
    """Show what MODEL is and how it was trained."""
    check("-", [locate(model)])
    facts = dcnet.info(model)
    write([json.dumps(facts) if as_json else draw_facts(facts), "\n"])
