"""DyNet's trainers, with a way to save and restore AdaGrad's state, which DyNet lacks."""

from collections.abc import Mapping

import _dynet as dy
import numpy as np

from dcnet.nn.graph import Array, Expression, from_rows, new_graph
from dcnet.nn.parameters import Parameters, as_batch, is_table
from dcnet.nn.settings import TrainingSettings

_EPS = 1e-8  # with DyNet's own 1e-20, a first gradient of rounding noise takes a full step
_PROBE = 2.0**-70  # a gradient whose square is too small to change a sum


class Optimizer:
    """AdaGrad or Adam over a model's weights."""

    def __init__(self, params: Parameters, settings: TrainingSettings) -> None:
        self.params, self.settings = params, settings
        self.adagrad = settings.optimizer == "adagrad"
        self.rate = settings.rate or (0.02 if self.adagrad else 0.004)
        if self.adagrad:
            self.trainer = dy.AdagradTrainer(params.collection, self.rate, eps=_EPS)
        else:
            self.trainer = dy.AdamTrainer(params.collection, self.rate, beta_2=0.99)

    def start_epoch(self, finished: int) -> None:
        """Set the rate for the epoch after `finished` others."""
        self.trainer.learning_rate = self.rate * (1 - self.settings.decay) ** finished
        self.trainer.set_clip_threshold(self.settings.clip)

    def penalty(self) -> Expression:
        """`l2 / 2` times the squared norm. A row times a column is quicker than `squared_norm`."""
        columns = [as_batch(p) for p in self.params.named.values() if not is_table(p)]
        terms = [term for c in columns for term in (dy.reshape(c, (1, c.dim()[0][0])), c)]
        return dy.affine_transform([dy.zeros(1), *terms]) * (self.settings.l2 / 2)

    def update(self) -> None:
        """Take a step on the gradients gathered since the last."""
        self.trainer.update()

    def take_state(self) -> dict[str, Array]:
        """The root of each of AdaGrad's sums of squares. This overwrites the weights.

        From zero, a step of rate 1 on a gradient `g` leaves `-g / sqrt(sum + eps)`.
        """
        if not self.adagrad:
            return {}
        with new_graph():
            for weight in self.params.named.values():
                weight.zero()
            self._step(1, dict.fromkeys(self.params.named))
        steps = self.params.arrays()
        return {name: np.sqrt((np.square(_PROBE / s) - _EPS).clip(0)) for name, s in steps.items()}

    def restore(self, roots: Mapping[str, Array]) -> None:
        """Rebuild the sums, by a step of rate 0 on gradients equal to their roots."""
        if self.adagrad:
            with new_graph():
                self.trainer.restart()
                self._step(0, roots)

    def _step(self, rate: float, gradients: Mapping[str, Array | None]) -> None:
        """Update on given gradients; None stands for the probe."""
        losses = []
        for name, weight in self.params.named.items():
            gradient, values = gradients[name], as_batch(weight)
            if gradient is None:
                values *= _PROBE
            else:
                rows = gradient if is_table(weight) else gradient.reshape(1, -1, order="F")
                values = dy.cmult(values, from_rows(rows))
            losses.append(dy.sum_elems(dy.sum_batches(values)))
        loss = dy.esum(losses)
        loss.forward()
        loss.backward()
        self.trainer.learning_rate = rate
        self.trainer.set_clip_threshold(0)
        self.trainer.update()
