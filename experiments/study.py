"""The six data sets with their records, as the report's tables and figures read them."""

from dataclasses import dataclass
from pathlib import Path

from experiments import ie, mr, qc, sick, sst, subj
from experiments.intervals import Scores
from experiments.protocol import Experiment, Run
from experiments.records import Record, read_records

MODELS = {  # in the order of the paper's tables
    "nbow": "NBOW",
    "lstm": "LSTM",
    "dcnn": "DCNN",
    "cnn": "CNN-multichannel",
    "recnn": "RecNN",
    "mv-recnn": "MV-RecNN",
    "rntn": "RNTN",
    "treelstm": "TreeLSTM",
    "dc-recnn": "DC-RecNN",
    "dc-treelstm": "DC-TreeLSTM",
}


@dataclass(frozen=True)
class Results:
    """One data set's records."""

    experiment: Experiment
    records: dict[Run, Record]

    def scores(
        self, model: str, recipe: str = "tuned", variant: str = "", field: str = "test"
    ) -> Scores:
        """A number from each of a model's runs that has it."""
        return {
            (run.seed, run.fold): record[field]
            for run, record in self.records.items()
            if (run.model, run.recipe, run.variant) == (model, recipe, variant)
            and record.get(field) is not None
        }


Study = dict[str, Results]  # by the set's name in capitals


def read_study(folder: Path) -> Study:
    """Every set's records in a folder. A set without a file has none."""
    experiments = (script.EXPERIMENT for script in (ie, mr, sst, subj, qc, sick))
    return {
        own.name.upper(): Results(own, read_records(folder / f"{own.name}.jsonl"))
        for own in experiments
    }


def classification(study: Study) -> Study:
    """The five sets of Table 3 and Figure 4."""
    return {name: own for name, own in study.items() if not own.experiment.pairs}
