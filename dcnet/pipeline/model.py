"""What the four kinds of model share: settings, weights, word vectors, saving and training."""

from __future__ import annotations

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from dcnet.errors import SettingsError
from dcnet.nn.checkpoint import Checkpoint
from dcnet.nn.graph import Array, Expression
from dcnet.nn.modelfile import Stored, write_model
from dcnet.nn.parameters import Parameters
from dcnet.nn.settings import TrainingSettings
from dcnet.text.files import Source
from dcnet.text.vocabulary import Pretrained, Vocabulary
from dcnet.text.writing import check_output

T = TypeVar("T")


class Model(ABC):
    """A trained model. `about` is the plain data, such as vocabularies, that shapes its network."""

    kind: ClassVar[str]
    settings_class: ClassVar[type[TrainingSettings]]

    def __init__(
        self, settings: Any, about: dict[str, Any], pretrained: Pretrained, params: Parameters
    ) -> None:
        self.settings, self.about, self.pretrained = settings, about, pretrained
        self.params = params
        self.attachments: dict[str, Array] = {}  # other arrays that the file carries
        self.scores: list[float] = []  # on development data, after each epoch of training
        self.dev_scores: dict[str, Any] = {}  # in full, of a model that has just been trained

    @classmethod
    def from_stored(cls, stored: Stored) -> Self:
        """The model that a file holds."""
        about, arrays = dict(stored.about), stored.arrays
        settings, scores = cls.settings_class.of(about.pop("settings")), about.pop("scores")
        vocabulary = Vocabulary(about.pop("pretrained"))
        pretrained = Pretrained(vocabulary, arrays["pretrained/codes"], arrays["pretrained/scales"])
        model = cls(settings, about, pretrained, Parameters(stored=arrays))
        model.scores = scores
        model.attachments = {name: a for name, a in arrays.items() if name.startswith("attached/")}
        return model

    def save(self, path: Source, *, compact: bool = False) -> None:
        """Write the model to one file. `compact` rounds its weights to 16 bits."""
        weights = self.params.arrays()
        self._write(
            path, {n: w.astype(np.float16) for n, w in weights.items()} if compact else weights
        )

    def info(self) -> dict[str, Any]:
        """What `dcnet info` prints."""
        return {
            "kind": self.kind,
            **self._summary(),
            "parameters": self.params.count(),
            "parameters_with_word_tables": self.params.count(tables=True),
            "pretrained_words": len(self.pretrained.vocabulary.entries),
            "word_vector_size": self.pretrained.size,
            "dev_scores": [round(score, 2) for score in self.scores],
            "settings": asdict(self.settings),
        }

    def fit(
        self,
        examples: Iterable[object],
        batches: Callable[[np.random.Generator], Sequence[Sequence[T]]],
        loss: Callable[[Sequence[T]], Expression],
        score: Callable[[], float],
        output: Source | None,
        resume: bool,
    ) -> None:
        """Run the training loop, writing each best epoch to `output` and a checkpoint beside it.

        `examples` identify the data, so that a run is not resumed on other data.
        """
        from dcnet.nn.training import Task, fit

        def keep(weights: dict[str, Array], scores: list[float]) -> None:
            self.scores = scores
            if output:
                self._write(output, weights)

        checkpoint = None
        if output:
            digest = hashlib.sha256(self.pretrained.codes.data)
            digest.update(ascii(list(self.params.named)).encode())
            for example in examples:
                digest.update(ascii(example).encode())
            checkpoint = Checkpoint(Path(output), self.settings, digest.hexdigest())
        task = Task(self.params, batches, loss, score, keep)
        self.scores = fit(task, self.settings, checkpoint, resume=resume)

    @abstractmethod
    def evaluate(self, gold: Any) -> dict[str, Any]:
        """Percentages that compare the model's answers with `gold`, a file or examples."""

    @abstractmethod
    def _summary(self) -> dict[str, Any]:
        """The part of `info` that is particular to this kind of model."""

    def _write(self, path: Source, weights: dict[str, Array]) -> None:
        about = self.about | {
            "settings": asdict(self.settings),
            "scores": self.scores,
            "pretrained": self.pretrained.vocabulary.entries,
        }
        vectors: dict[str, Array] = {
            "pretrained/codes": self.pretrained.codes,
            "pretrained/scales": self.pretrained.scales,
        }
        write_model(path, Stored(self.kind, about, weights | vectors | self.attachments))

    def __repr__(self) -> str:
        summary = ", ".join(f"{name}={value!r}" for name, value in self._summary().items())
        return f"<{type(self).__name__} {summary}>"


def check_run(output: Source | None, inputs: Iterable[object], resume: bool) -> None:
    """Refuse, before any work is done, a training run that could not write its model."""
    if output is not None:
        check_output(Path(output), inputs)  # as a path, since a model never goes to `-`
    elif resume:
        raise SettingsError("resuming needs the output path of the run")
