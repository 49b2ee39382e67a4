"""What `tag`, `parse`, `classify` and `match` share: files or standard input in, results out."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import closing
from typing import Any

import click

from dcnet.cli import options
from dcnet.cli.output import check, write
from dcnet.pipeline.commands import Job, run
from dcnet.pipeline.inputs import Reading
from dcnet.pipeline.loading import locate


def streaming_options(
    model: str | None, modes: Iterable[str], usual_mode: str, formats: Sequence[str]
) -> options.Decorator:
    """The options that `stream` takes. The first of `formats` is the default."""
    return options.together(
        click.argument("files", nargs=-1),
        options.model(model),
        options.choice(
            "--input",
            modes,
            None,
            f"What the input holds.  [default: by extension, or {usual_mode}]",
        ),
        options.choice("--format", formats, formats[0], "What to write."),
        options.output,
        options.text_columns,
        options.encoding,
        click.option(
            "--batch-size",
            type=click.IntRange(1),
            help="Answer after this many items at most; 1 suits a program that waits for each.",
        ),
        options.per_sentence,
        options.workers,
    )


def stream(
    command: str,
    files: Sequence[str],
    model: str,
    input: str | None,
    output: str,
    text_columns: tuple[str, ...],
    encoding: str,
    batch_size: int | None,
    jobs: int,
    scheduler: str | None,
    **job: Any,
) -> None:
    """Run a command and write its results as they are ready."""
    files = files or ["-"]
    check(output, [*files, locate(model)])
    if "-" in files and sys.stdin.isatty():
        batch_size = batch_size or 1
    reading = Reading(input, text_columns, None, encoding)
    work = Job(command, plugin=click.get_current_context().obj, **job)
    texts = run(work, model, files, reading, batch_size=batch_size, jobs=jobs, scheduler=scheduler)
    with closing(texts):
        write(texts, output)
