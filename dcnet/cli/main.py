"""The entry point, which finds the subcommand and imports no other."""

import logging
from importlib import import_module
from typing import Any

import click

import dcnet
from dcnet.cli.endings import reported
from dcnet.pipeline.plugins import Plugin

COMMANDS = {
    "tag": "Give each word its tags and lemma.",
    "parse": "Give each sentence its tags and its tree.",
    "classify": "Give each line, row or tree a label.",
    "match": "Give each pair of texts a label.",
    "explain": "Draw what a model makes of each phrase.",
    "train": "Train a model on your own data.",
    "evaluate": "Score a model on gold data.",
    "info": "Show what a model is and how it was trained.",
    "data": "List and fetch data sets and word vectors.",
}


class Commands(click.Group):
    """Each command is the object of its name in the module of its name."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return getattr(import_module(f"dcnet.cli.{cmd_name}"), cmd_name)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with reported():  # this prints the help
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with reported():
            return super().invoke(ctx)


@click.group(
    cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True}
)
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
    if plugin:
        context.obj = Plugin.read(plugin)
        context.obj.run()
