"""`dcnet train`. Each field of a model's settings is an option."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import fields
from typing import Any

import click

import dcnet
from dcnet.cli import options
from dcnet.cli.output import check, write
from dcnet.models import settings as labels
from dcnet.nn.settings import TrainingSettings
from dcnet.views.terminal import draw_scores
from parsers import settings as syntax


def settings_options(settings: type[TrainingSettings]) -> options.Decorator:
    """An option for each setting. One that is not given stays None, for the recipe to fill."""
    added = []
    for field in fields(settings):
        name, rule = "--" + field.name.replace("_", "-"), field.metadata
        if isinstance(field.default, bool):
            added.append(click.option(name, is_flag=True, default=None, help=rule["help"]))
        else:
            kind = click.Choice(rule["choices"]) if rule["choices"] else type(field.default)
            help = f"{rule['help']}  [default: {field.default}]"
            added.append(click.option(name, type=kind, help=help))
    return options.together(*added)


def _run_options(modes: Iterable[str], recipes: Iterable[str]) -> options.Decorator:
    return options.together(
        click.option("--train", multiple=True, required=True, help="Training data; may repeat."),
        click.option(
            "--dev", multiple=True, help="Development data.  [default: a tenth of --train]"
        ),
        click.option("-o", "--output", required=True, help="The model file to write."),
        click.option("--resume", is_flag=True, help="Go on from OUTPUT.checkpoint."),
        click.option("-q", "--quiet", is_flag=True, help="Print warnings and errors alone."),
        options.choice("--input", modes, None, "What the data holds, if it is not clear."),
        options.encoding,
        click.option(
            "--vectors",
            default="en",
            help="A GloVe or word2vec text file, a model whose vectors to take, or none.",
        ),
        options.choice("--recipe", recipes, "tuned", "A named set of the settings below."),
    )


_label_options = options.together(
    _run_options(["trees", "table"], labels.RECIPES),
    options.text_columns,
    options.label_column,
    options.label_map,
    click.option(
        "--joint", is_flag=True, help="Learn to parse too, and compose while parsing, in one model."
    ),
    click.option(
        "--parser",
        default="en",
        help="The model that makes trees of raw text; the new model holds a copy. Or none.",
    ),
)
_BY_CELL = "Some cells have their own defaults:\n\n\b\n" + "\n".join(
    f"{cell:12}" + "".join(f" --{name.replace('_', '-')} {value}" for name, value in own.items())
    for cell, own in labels.TUNED_BY_CELL.items()
)
_syntax_options = options.together(
    _run_options(["conllu", "trees", "columns"], syntax.RECIPES), options.tag_column
)


def _train(function: Callable[..., Any], quiet: bool, **given: Any) -> None:
    if quiet:
        logging.getLogger("dcnet").setLevel(logging.WARNING)
    given = {name: value for name, value in given.items() if value is not None}
    given |= {name: None for name in ("vectors", "parser") if given.get(name) == "none"}
    inputs = [*given["train"], *given["dev"], given.get("vectors"), given.get("parser")]
    check(given["output"], inputs)
    check("-", inputs)
    model = function(given.pop("train"), given.pop("dev") or None, **given)
    if not quiet:
        write([draw_scores(model.dev_scores), "\n"])


@click.group()
def train() -> None:
    """Train a model on your own data.

    Each best epoch is written at once, and the scores on development data come last.
    """


@train.command(epilog=_BY_CELL)
@_label_options
@settings_options(labels.ClassifierSettings)
def classifier(**given: Any) -> None:
    """Learn to label texts, from a table or from labelled trees."""
    _train(dcnet.train_classifier, **given)


@train.command(epilog=_BY_CELL)
@_label_options
@settings_options(labels.MatcherSettings)
def matcher(**given: Any) -> None:
    """Learn to label pairs, from rows of two texts or trees and a label."""
    _train(dcnet.train_matcher, **given)


@train.command()
@_syntax_options
@settings_options(syntax.TaggerSettings)
def tagger(**given: Any) -> None:
    """Learn to tag words, from CoNLL-U or from a file of words and tags."""
    _train(dcnet.train_tagger, **given)


@train.command()
@_syntax_options
@settings_options(syntax.ParserSettings)
def parser(**given: Any) -> None:
    """Learn to parse, from CoNLL-U, bracketed trees, or both."""
    _train(dcnet.train_parser, **given)
