"""Settings as frozen dataclasses. A field's default, range and help are written once."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self, TypeVar

from dcnet.errors import SettingsError

T = TypeVar("T")


def setting(
    default: T, help: str, *, least: float = 0, below: float = math.inf, choices: tuple[T, ...] = ()
) -> T:
    """A field that is checked here and becomes an option of `dcnet train`."""
    metadata = {"help": help, "least": least, "below": below, "choices": choices}
    return field(default=default, metadata=metadata)


@dataclass(frozen=True)
class TrainingSettings:
    """How any model is trained. Each kind of model adds its own fields."""

    epochs: int = setting(10, "Passes over the training data; the best one is kept.", least=1)
    patience: int = setting(0, "Stop after this many epochs without a better score; 0 never does.")
    batch_size: int = setting(32, "Examples to an update.", least=1)
    optimizer: str = setting("adagrad", "The update rule.", choices=("adagrad", "adam"))
    rate: float = setting(0.0, "The learning rate; 0 means 0.02 for AdaGrad and 0.004 for Adam.")
    decay: float = setting(0.0, "The share by which the rate falls after each epoch.", below=1)
    clip: float = setting(5.0, "The greatest norm of a gradient; 0 sets no bound.")
    l2: float = setting(0.0, "The L2 penalty on weights outside the word tables.")
    average: float = setting(
        0.0, "Score and keep a running mean of the weights; this is the past's share.", below=1
    )
    dropout: float = setting(0.3, "The share of units dropped in training.", below=1)
    seed: int = setting(1, "The seed of first weights, order and dropout.", below=2**32)
    per_sentence: bool = setting(False, "Build one plain graph per sentence, as the tutorial does.")

    def __post_init__(self) -> None:
        for own in fields(self):
            value, rule = getattr(self, own.name), own.metadata
            kind = (int, float) if own.type is float else type(own.default)
            if not isinstance(value, kind):
                wanted = f"of type {type(own.default).__name__}"
            elif rule["choices"] and value not in rule["choices"]:
                wanted = f"one of {', '.join(rule['choices'])}"
            elif isinstance(value, int | float) and not rule["least"] <= value < rule["below"]:
                wanted = f"at least {rule['least']}"
                wanted += f" and below {rule['below']}" if rule["below"] < math.inf else ""
            else:
                continue
            raise SettingsError(f"{own.name} must be {wanted}, not {value!r}")

    @classmethod
    def of(cls, *layers: Mapping[str, Any]) -> Self:
        """The defaults, changed by each mapping in turn."""
        changes = {name: value for layer in layers for name, value in layer.items()}
        names = [own.name for own in fields(cls)]
        if unknown := sorted(changes.keys() - set(names)):
            raise SettingsError(
                f"no setting is called {unknown[0]!r}; there are {', '.join(names)}"
            )
        return cls(**changes)


def changed(name: str, default: T) -> T:
    """A field of `TrainingSettings` with another default."""
    return field(default=default, metadata=TrainingSettings.__dataclass_fields__[name].metadata)
