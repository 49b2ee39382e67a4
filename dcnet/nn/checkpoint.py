"""Where a training run stands, and the file beside the model from which it can go on."""

import logging
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from dcnet.errors import ModelError
from dcnet.nn.graph import Array
from dcnet.nn.modelfile import Stored, read_model, write_model
from dcnet.nn.settings import TrainingSettings

log = logging.getLogger(__name__)

_GROUPS = ("weights", "roots", "mean")


@dataclass
class Progress:
    """All that training has changed. Pretrained vectors are not among it."""

    scores: list[float] = field(default_factory=list)  # on development data, after each epoch
    weights: dict[str, Array] = field(default_factory=dict)
    roots: dict[str, Array] = field(default_factory=dict)  # AdaGrad's state
    mean: dict[str, Array] = field(default_factory=dict)  # the running mean of the weights

    @property
    def last_is_best(self) -> bool:
        """A tie goes to the later epoch: a small development set is soon scored in full."""
        return self.scores[-1] == max(self.scores)

    @property
    def epochs_since_best(self) -> int:
        """How many epochs have passed since the first with the highest score."""
        return len(self.scores) - 1 - self.scores.index(max(self.scores)) if self.scores else 0


class Checkpoint:
    """The file `MODEL.checkpoint`. `data` is a digest of the run's examples and vectors."""

    def __init__(self, model: Path, settings: TrainingSettings, data: str) -> None:
        self.model, self.path = model, model.with_name(model.name + ".checkpoint")
        self.run: dict[str, Any] = asdict(settings) | {"data": data}
        del self.run["epochs"], self.run["patience"]  # a resumed run may go on for longer

    def write(self, progress: Progress) -> None:
        """Replace the file."""
        arrays = {
            f"{group}/{name}": array
            for group in _GROUPS
            for name, array in getattr(progress, group).items()
        }
        about = {"run": self.run, "scores": progress.scores}
        write_model(self.path, Stored("checkpoint", about, arrays))

    def read(self) -> Progress:
        """Where the run stood, if it is this same run."""
        if not self.path.exists():
            if self.model.exists():
                raise ModelError(f"{self.path}: there is no checkpoint to resume {self.model} from")
            log.warning("%s does not exist, so training starts from the beginning", self.path)
            return Progress()
        stored = read_model(self.path)
        for name, value in self.run.items():
            if (old := stored.about.get("run", {}).get(name)) != value:
                change = "other examples or vectors" if name == "data" else f"{name} = {old!r}"
                raise ModelError(f"{self.path}: cannot resume, as that run had {change}")
        progress = Progress(stored.about["scores"])
        for name, array in stored.arrays.items():
            group, _, own = name.partition("/")
            getattr(progress, group)[own] = array
        return progress
