"""The entry point: finds the subcommand, and turns a user's mistake into a line and a status."""

import io
import logging
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

import dcnet
from dcnet.errors import DcnetError, SettingsError
from dcnet.pipeline.plugins import Plugin

COMMANDS = ("tag", "parse", "classify", "match", "explain", "train", "evaluate", "info", "data")


class Commands(click.Group):
    """Each command is the object of its name in the module of its name, imported when needed."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return getattr(import_module(f"dcnet.cli.{cmd_name}"), cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        with reported():
            return super().invoke(ctx)


@contextmanager
def reported() -> Iterator[None]:
    """Turn the errors that a user can cause into click's, which it prints without a traceback."""
    try:
        yield
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the last flush
        sys.exit(0)
    except KeyboardInterrupt:
        click.echo("Interrupted.", err=True)
        sys.exit(128 + signal.SIGINT)
    except SettingsError as error:
        raise click.UsageError(str(error)) from None
    except DcnetError as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        raise click.ClickException(f"{error.filename or 'output'}: {error.strerror}") from None
    except MemoryError:
        raise click.ClickException("out of memory") from None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(dcnet.__version__, prog_name="dcnet")
@click.option(
    "--plugin",
    type=click.Path(exists=True, dir_okay=False),
    help="A Python file to run first, which defines your own cells.",
)
@click.pass_context
def main(context: click.Context, /, plugin: str | None) -> None:
    """Tag, parse and classify text with tree-structured neural networks."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("dcnet").setLevel(logging.INFO)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    if plugin:
        context.obj = Plugin.read(plugin)
        context.obj.run()
