"""The settings of classifiers and matchers, and the recipes that name sets of them."""

from dataclasses import dataclass
from typing import Any

from dcnet.errors import SettingsError
from dcnet.nn.settings import TrainingSettings, changed, setting


@dataclass(frozen=True)
class ClassifierSettings(TrainingSettings):
    """A classifier's settings. The defaults, with `TUNED_BY_CELL`, are the recipe `tuned`."""

    epochs: int = changed("epochs", 16)
    average: float = changed("average", 0.7)
    cell: str = setting("dc-treelstm", "The composition function, or nbow, lstm, dcnn or cnn.")
    hidden: int = setting(0, "The state's size d; 0 means 100 (mv-recnn and rntn 25, dcnn 48).")
    meta: int = setting(30, "The meta state's size m.", least=1)
    z: int = setting(30, "The controlling vector's size.", least=1)
    z_bias: float = setting(1.0, "A constant added to z where it scales a map.")
    context: int = setting(0, "The size of a BiLSTM under the leaves; 0 has none.")
    initial: str = setting("glorot", "How weights start.", choices=("glorot", "uniform"))
    input_dropout: float = setting(0.5, "The dropout on word vectors.", below=1)
    max_vectors: int = setting(
        100_000, "Keep this many of a vector file's first words, besides the training words."
    )
    vector_size: int = setting(100, "The size of word vectors, if none are pretrained.", least=1)
    vector_length: float = setting(6.0, "Scale pretrained vectors to this length; 0 does not.")
    vector_rate: float = setting(2.0, "The word vectors' rate, as a multiple; 0 freezes them.")
    min_count: int = setting(1, "Tune the vectors of words seen at least this often.", least=1)


@dataclass(frozen=True)
class MatcherSettings(ClassifierSettings):
    """A matcher's settings."""

    compare: str = setting(
        "full", "What the MLP reads: [a; b], or also a * b and |a - b|.", choices=("full", "concat")
    )
    mlp: int = setting(100, "The size of the MLP's hidden layer.", least=1)


RECIPES: dict[str, dict[str, Any]] = {
    "tuned": {},
    "paper": {
        "rate": 0.1,
        "l2": 1e-5,
        "clip": 0.0,
        "average": 0.0,
        "dropout": 0.0,
        "input_dropout": 0.0,
        "initial": "uniform",
        "z_bias": 0.0,
        "vector_length": 0.0,
        "vector_rate": 1.0,
        "min_count": 1,
    },
}

TUNED_BY_CELL: dict[str, dict[str, Any]] = {
    # DyNet multiplies 24 rows at a time, so these are quicker than the paper's sizes.
    "treelstm": {"hidden": 96},
    "dc-treelstm": {"hidden": 96, "meta": 24, "z": 24},
    # These add up many words at once, so long vectors would swamp what training can change.
    "nbow": {"vector_length": 1.5},
    "cnn": {"vector_length": 2.0, "input_dropout": 0.1},  # a maximum picks out dropout's noise
}


def recipe_for(cell: str, name: str) -> dict[str, Any]:
    """What a recipe changes in the defaults, for one cell."""
    if name not in RECIPES:
        raise SettingsError(f"recipe must be one of {', '.join(RECIPES)}, not {name!r}")
    return RECIPES[name] | (TUNED_BY_CELL.get(cell, {}) if name == "tuned" else {})
