"""`dcnet info`."""

import json

import click

import dcnet
from dcnet.cli import options
from dcnet.views.terminal import draw_facts


@click.command()
@click.argument("model")
@options.as_json
def info(model: str, as_json: bool) -> None:
    """Show what MODEL is and how it was trained."""
    facts = dcnet.info(model)
    click.echo(json.dumps(facts) if as_json else draw_facts(facts))
