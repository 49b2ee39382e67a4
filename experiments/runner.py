"""The command line that every data set's script shares."""

import logging
from pathlib import Path

import click

from dcnet.cli import options
from dcnet.cli.endings import reported
from dcnet.models.encoder import encoder_named
from dcnet.pipeline.workers import cluster, separate_processes
from experiments.protocol import MAIN, Experiment, Run
from experiments.recipes import NAMES, check_variant
from experiments.records import RESULTS, Record, read_records, summary
from experiments.sweep import sweep


def main(experiment: Experiment) -> None:
    """Parse the options, do the runs that are missing, and print our rows beside the paper's."""

    @click.command(help=f"Train and score on {experiment.name.upper()}. Finished runs are skipped.")
    @click.option("--cell", "cells", multiple=True, default=MAIN, show_default=True)
    @options.choice("--recipe", NAMES, "tuned", "How to train.")
    @click.option(
        "--seeds", type=click.IntRange(1), help="Seeds or folds.  [default: as the tables]"
    )
    @click.option(
        "--variant",
        "variants",
        multiple=True,
        default=[""],
        help=f"Such as {' or '.join([*experiment.variants, 'meta=5,z=5'])}; may repeat.",
    )
    @click.option("--all", "everything", is_flag=True, help="Do every run of docs/results.md.")
    @click.option("--dev-only", is_flag=True, help="For tuning: leave the test set alone.")
    @click.option("--again", is_flag=True, help="Do finished runs too.")
    @click.option("--results", type=Path, default=RESULTS, help="The folder of records.")
    @options.workers
    def command(
        cells: list[str],
        recipe: str,
        seeds: int | None,
        variants: list[str],
        everything: bool,
        dev_only: bool,
        again: bool,
        results: Path,
        jobs: int,
        scheduler: str | None,
    ) -> None:
        logging.basicConfig(format="%(message)s")
        logging.getLogger("dcnet.experiments").setLevel(logging.INFO)
        path = (results / "development" if dev_only else results) / f"{experiment.name}.jsonl"
        with reported():
            for cell in cells:
                encoder_named(cell)
            for variant in variants:
                check_variant(experiment, variant)
            chosen = (
                r for v in variants for c in cells for r in experiment.runs(c, recipe, seeds, v)
            )
            runs = list(experiment.plan() if everything else chosen)
            with cluster(scheduler) if scheduler else separate_processes(jobs) as workers:
                failed = sweep(experiment, runs, path, workers, test=not dev_only, again=again)
            records = read_records(path)
        click.echo(_rows(experiment, {run: records[run] for run in runs if run not in failed}))
        if failed:
            raise click.ClickException(f"{len(failed)} of {len(runs)} runs failed")

    command()


def _rows(experiment: Experiment, records: dict[Run, Record]) -> str:
    groups: dict[tuple[str, str, str], list[Record]] = {}
    for run, record in records.items():
        groups.setdefault((run.model, run.recipe, run.variant), []).append(record)
    lines = [f"{'model':12} {'recipe':6} {'runs':>4}  {'dev':11} {'test':11} {'paper':5}  variant"]
    for (model, recipe, variant), own in groups.items():
        dev = summary([record["dev"] for record in own])
        test = summary([record["test"] for record in own]) if own[0]["test"] is not None else ""
        paper = "" if variant else experiment.paper.get(model, "")
        lines.append(f"{model:12} {recipe:6} {len(own):4}  {dev:11} {test:11} {paper:5}  {variant}")
    return "\n".join(line.rstrip() for line in lines)
