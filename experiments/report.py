"""Turn the records into docs/results.md, with its pictures in `figures` beside it."""

from collections.abc import Mapping
from pathlib import Path

import click

from dcnet.cli.endings import reported
from experiments import figures, tables
from experiments.compositions import BUDGET
from experiments.ewt import EPOCHS
from experiments.protocol import Run
from experiments.records import RESULTS, Record, read_records
from experiments.study import Study, read_study

PAGE = Path(__file__).parents[1] / "docs" / "results.md"
FINDINGS = Path(__file__).with_name("findings.md")
FIGURES = {"z-sweep.svg": figures.z_sweep, "parameters.svg": figures.parameters}


def page(study: Study, ewt: Mapping[Run, Record] | None = None) -> str:
    """The report in Markdown, with the findings after its opening if there are any."""
    findings = FINDINGS.read_text(encoding="utf-8") + "\n" if FINDINGS.exists() else ""
    losses = {"dev": "Development UPOS", "test": "Test UPOS"}
    cells = {"dev": "Development LAS", "test": "Test LAS", "words_per_second": "Words a second"}
    return f"""\
# Results

Our accuracies beside those of Liu, Qiu and Huang (2017), "Dynamic Compositional Neural Networks
over Tree Structure". `python -m experiments.report` makes this page from the records in
`experiments/results/`; [experiments.md](experiments.md) has the protocols, recipes and commands.

A cell reads "mean ± standard deviation (runs) / *the paper's number*", in per cent, and a dash is
a missing run. A run is a seed or, on MR and SUBJ, a fold. It is tested at its best epoch on
development data. SST comes with trees, and the other sets have our parser's. Our word vectors are
[subsets of the official ones](data.md#the-vectors-behind-our-figures).

{findings}\
## Table 3: classification, under `tuned`

{tables.table_3(study)}

## Table 4: SICK, under `tuned`

{tables.table_4(study)}

## The recipe as printed, `paper`

{tables.printed_recipe(study)}

## Under `best`, against the paper's DC-TreeLSTM

{tables.best(study)}

## Dynamic cells against their static twins

A cell reads "mean difference [95% t interval] (pairs)", with runs paired by seed and fold. It is
bold if the interval excludes zero. Seeds that share a test set show the noise of training alone,
and folds share training data, so the intervals are narrower than fresh data would give.

{tables.twins(study)}

## What the trees are worth

DC-TreeLSTM under `tuned`, on the seeds that both kinds of tree have. Other trees have other
phrases, so all three kinds on SST are trained on root labels alone.

{tables.trees(study)}

## SST at the default sizes

The other tables use the paper's sizes. `dcnet train` makes these two cells a little smaller, for
[speed](performance.md). The differences are from Table 3's runs with the same seeds.

{tables.default_sizes(study)}

## SST with five classes

{tables.five_way(study)}

## Parsing and composing in one pass

DC-TreeLSTM under `tuned` on SST's test set. The [joint model](parsers.md#the-joint-model) is given
tokens alone. Transition accuracy is that of the next action after gold ones; brackets are
unlabelled.

{tables.joint(study)}

## The tagger's losses

The tutorial's tagger on EWT's gold words, after {EPOCHS} epochs: `python -m experiments.ewt`.

{tables.on_ewt(ewt or {}, "tagger", losses)}

## The parser's compositions

The dependency parser on EWT's gold words, after {BUDGET["epochs"]} epochs, which is far from
converged: `python -m experiments.compositions`. Speed is by processor time on one thread.

{tables.on_ewt(ewt or {}, "parser", cells)}

## Figure 4: the size of `z`

DC-RecNN under `tuned`. The dotted line is the size that the paper chose, which the tables use.

![Development accuracy against the size of z, on five sets](figures/z-sweep.svg)

## Accuracy against parameters

Under `tuned`, with bars of one standard deviation. Here and in Table 4, word tables are not
counted, nor are MV-RecNN's word matrices.

![Test accuracy against parameters, on six sets](figures/parameters.svg)

## Settings

What the recorded runs change from the defaults and [each set's sizes](experiments.md#recipes),
then their vector file.

{tables.settings(study)}
"""


@click.command(help=__doc__)
@click.option(
    "--results",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=RESULTS,
    help="The folder of records.",
)
@click.option("-o", "--output", type=Path, default=PAGE, help="The page to write.")
def main(results: Path, output: Path) -> None:
    with reported():
        study = read_study(results)
        folder = output.parent / "figures"
        folder.mkdir(parents=True, exist_ok=True)
        for name, draw in FIGURES.items():
            (folder / name).write_bytes(figures.svg(draw, study))
        output.write_bytes(page(study, read_records(results / "ewt.jsonl")).encode())


if __name__ == "__main__":
    main()
