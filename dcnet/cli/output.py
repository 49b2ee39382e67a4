"""Where a command's results go: standard output, or the file of `-o`."""

import sys
from collections.abc import Iterable
from contextlib import nullcontext

import click

from dcnet.text.writing import STDOUT, check_output, replacing, same_file


def check(output: str, inputs: Iterable[object]) -> None:
    """Refuse an output that cannot be written, or that is an input or the plugin."""
    plugin = click.get_current_context().obj
    check_output(output, [*inputs, plugin and plugin.name])


def write(texts: Iterable[str], output: str = "-") -> None:
    """Write each text in UTF-8 as soon as it is ready."""
    standard = output == "-" or same_file(output, STDOUT)  # as in `-o /dev/stdout >> log`
    with nullcontext(sys.stdout.buffer) if standard else replacing(output) as stream:
        for text in texts:
            rest = memoryview(text.encode(errors="backslashreplace"))
            while rest:  # under PYTHONUNBUFFERED, a disk that fills takes a part without an error
                rest = rest[stream.write(rest) :]
            stream.flush()
