"""`dcnet data`: list and fetch the public data sets."""

import click

from dcnet.cli.output import write
from dcnet.pipeline import datasets
from dcnet.pipeline.catalogue import SETS


@click.group()
def data() -> None:
    """List and fetch data sets and word vectors.

    They are kept in the folder that DCNET_DATA names, or else in the user's cache.
    """


@data.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
def fetch(names: tuple[str, ...]) -> None:
    """Download the missing files of each set, and print its folder.

    `dcnet data list` gives the names.
    """
    chosen = {name: datasets.data_set(name) for name in names}  # a bad name fails before any work
    for name, own in chosen.items():
        click.echo(f"{name}: {own.terms}", err=True)
        write([f"{datasets.fetch(name)}\n"])


@data.command("list")
def list_sets() -> None:
    """Show each set, its licence and whether it is here."""
    write([f"In {datasets.data_folder()}:\n"])
    for name, own in SETS.items():
        state = "present" if datasets.is_present(name) else "missing"
        write([f"{name:<11} {state}  {own.about}. Licence: {own.licence}\n"])
