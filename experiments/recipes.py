"""The settings of a run. A dynamic cell and its static twin always share them."""

import json
from dataclasses import asdict
from typing import Any, Literal

from dcnet.errors import SettingsError
from dcnet.models.settings import ClassifierSettings, MatcherSettings, recipe_for
from experiments.protocol import Experiment, Run

NAMES = ("paper", "tuned", "best")
BEST = {
    "optimizer": "adam",
    "rate": 0.003,
    "decay": 0.08,
    "vector_rate": 0.0,
    "vector_length": 10.0,
    "input_dropout": 0.4,
}
# With labels at the root alone, these two do better to stay near their start and tune the words.
GENTLE_RECNNS = {
    f"tuned {cell}": {"rate": 0.007, "vector_rate": 6.0} for cell in ("recnn", "dc-recnn")
}


def settings_of(experiment: Experiment, run: Run) -> tuple[dict[str, Any], Literal[50, 100, 300]]:
    """Every setting of a run, and the size of its vectors.

    The sizes are the paper's. A data set's script can change a recipe for all models (`tuned`)
    or for one (`tuned recnn`), and a variant such as `meta=5,z=5` changes more.
    """
    recipe = BEST if run.recipe == "best" else recipe_for(run.model, run.recipe)
    layers = [experiment.recipes.get(key, {}) for key in (run.recipe, f"{run.recipe} {run.model}")]
    changes = dict(_change(part) for part in run.variant.split(",") if "=" in part)
    own = {"cell": run.model, "seed": run.seed, "hidden": 0} | experiment.sizes(run.model)
    kind = MatcherSettings if experiment.pairs else ClassifierSettings
    settings = asdict(kind.of(recipe, own, *layers, changes))
    if "joint" in run.variant.split(","):
        settings["joint"] = True
    return settings, 300 if run.recipe == "best" else 50 if experiment.pairs else 100


def check_variant(experiment: Experiment, variant: str) -> None:
    """Refuse a variant that would change nothing."""
    for part in filter(None, variant.split(",")):
        if "=" not in part and part not in experiment.variants:
            known = ", ".join([*experiment.variants, "SETTING=VALUE"])
            raise SettingsError(f"{experiment.name} has no variant {part!r}; there are {known}")


def as_variant(changes: dict[str, Any]) -> str:
    """The name of the variant that makes these changes."""
    return ",".join(f"{name}={value}" for name, value in changes.items())


def _change(text: str) -> tuple[str, Any]:
    name, _, value = text.partition("=")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value
