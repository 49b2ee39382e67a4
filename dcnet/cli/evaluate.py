"""`dcnet evaluate`."""

import json
from typing import Any

import click

import dcnet
from dcnet.cli import options
from dcnet.cli.output import check, write
from dcnet.pipeline.loading import locate
from dcnet.views.terminal import draw_scores

_FOR_LABELS = ("text_columns", "label_column", "label_map")
_FOR_SYNTAX = ("tag_column", "raw", "beam")


@click.command()
@click.argument("model")
@click.argument("gold")
@options.as_json
@options.choice(
    "--input", ["trees", "table", "conllu", "columns"], None, "What GOLD holds, if it is not clear."
)
@options.text_columns
@options.label_column
@options.label_map
@options.tag_column
@click.option("--raw", is_flag=True, help="Start from the text of CoNLL-U, not its gold words.")
@options.beam
@options.per_sentence
@options.encoding
@click.pass_context
def evaluate(context: click.Context, /, model: str, gold: str, as_json: bool, **given: Any) -> None:
    """Score MODEL on the GOLD file, in percentages."""
    check("-", [locate(model), gold])
    loaded = dcnet.load(model)
    for name in _FOR_LABELS if isinstance(loaded, dcnet.Tagger) else _FOR_SYNTAX:
        del given[name]
        if context.get_parameter_source(name) == click.core.ParameterSource.COMMANDLINE:
            option = next(p.opts[0] for p in context.command.params if p.name == name)
            raise click.UsageError(f"{option} does not apply to a {loaded.kind}")
    scores = loaded.evaluate(gold, **given)
    write([json.dumps(scores) if as_json else draw_scores(scores), "\n"])
