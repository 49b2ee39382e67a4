"""What `tag`, `parse`, `classify` and `match` share: files or standard input in, results out."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import closing, nullcontext
from typing import Any

import click

from dcnet.cli import options
from dcnet.pipeline.commands import Job, run
from dcnet.pipeline.inputs import Reading
from dcnet.pipeline.model import check_output
from dcnet.text.writing import replacing


def streaming_options(
    model: str | None, modes: Iterable[str], usual_mode: str, formats: Sequence[str]
) -> options.Decorator:
    """The options that `stream` takes. The first of `formats` is the default."""
    default: dict[str, Any] = {"default": model} if model else {"required": True}
    return options.together(
        click.argument("files", nargs=-1),
        click.option(
            "-m", "--model", show_default=True, help="A bundled name or a file.", **default
        ),
        options.choice(
            "--input",
            modes,
            None,
            f"What the input holds.  [default: by extension, or {usual_mode}]",
        ),
        options.choice("--format", formats, formats[0], "What to write."),
        click.option("-o", "--output", help="Write to this file, not to standard output."),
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
    output: str | None,
    text_columns: tuple[str, ...],
    encoding: str,
    batch_size: int | None,
    jobs: int,
    scheduler: str | None,
    **job: Any,
) -> None:
    """Run a command and write its results, in UTF-8, as they are ready."""
    files, output = files or ["-"], None if output == "-" else output
    check_output(output, [*files, model])
    if "-" in files and sys.stdin.isatty():
        batch_size = batch_size or 1
    reading = Reading(input, text_columns, None, encoding)
    work = Job(command, plugin=click.get_current_context().obj, **job)
    texts = run(work, model, files, reading, batch_size=batch_size, jobs=jobs, scheduler=scheduler)
    with closing(texts), replacing(output) if output else nullcontext(sys.stdout.buffer) as out:
        for text in texts:
            out.write(text.encode(errors="backslashreplace"))
            out.flush()
