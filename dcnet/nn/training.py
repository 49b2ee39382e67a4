"""The one training loop, for all four kinds of model."""

import logging
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import _dynet as dy
import numpy as np
from tqdm import tqdm

from dcnet.errors import TrainingError
from dcnet.nn import graph
from dcnet.nn.checkpoint import Checkpoint, Progress
from dcnet.nn.graph import Array, Expression
from dcnet.nn.modelfile import read_model
from dcnet.nn.optimizer import Optimizer
from dcnet.nn.parameters import Parameters
from dcnet.nn.settings import TrainingSettings

log = logging.getLogger(__name__)

T = TypeVar("T")
Weights = dict[str, Array]


@dataclass(frozen=True)
class Task(Generic[T]):
    """What the loop needs to know of a model and its examples."""

    params: Parameters
    batches: Callable[[np.random.Generator], Sequence[Sequence[T]]]  # one epoch's
    loss: Callable[[Sequence[T]], Expression]  # summed over the examples
    score: Callable[[], float]  # on development data; higher is better
    keep: Callable[[Weights, list[float]], None]  # told of each best epoch, with the scores so far


def shuffled(
    examples: Sequence[T], size: int, random: np.random.Generator, lengths: Sequence[int] = ()
) -> list[list[T]]:
    """The examples in random batches of `size`.

    Given `lengths`, those in a batch are of roughly one length, so it has few narrow levels.
    """
    order = random.permutation(len(examples))
    if lengths:
        noisy = np.take(lengths, order) * random.uniform(0.7, 1.3, len(order))
        order = order[noisy.argsort(kind="stable")]
    batches = [order[low : low + size].tolist() for low in range(0, len(order), size)]
    return [[examples[i] for i in batches[number]] for number in random.permutation(len(batches))]


def fit(
    task: Task[T],
    settings: TrainingSettings,
    checkpoint: Checkpoint | None = None,
    *,
    resume: bool = False,
) -> list[float]:
    """Train, leave the best epoch's weights in the model, and return every epoch's score."""
    with graph.lock:
        optimizer = Optimizer(task.params, settings)
        progress, best = checkpoint.read() if checkpoint and resume else Progress(), {}
        if checkpoint and progress.scores:
            best = read_model(checkpoint.model).arrays
            log.info(
                "resuming after epoch %d (best %.2f)", len(progress.scores), max(progress.scores)
            )
        elif checkpoint:
            checkpoint.write(progress)
        while not _finished(progress, settings):
            started = time.perf_counter()
            if progress.scores:
                # Taking AdaGrad's state rounds it. Every epoch starts from that rounded state,
                # resumed or not, which is what makes a resumed run exact.
                task.params.assign(progress.weights)
                optimizer.restore(progress.roots)
            loss = _run_epoch(task, optimizer, len(progress.scores))
            _score_epoch(task, progress, settings.average)
            if progress.last_is_best:
                best = progress.mean or progress.weights
                task.keep(best, progress.scores)
            progress.roots = optimizer.take_state()
            if checkpoint:
                checkpoint.write(progress)
            log.info(
                "epoch %d/%d  loss %.4f  dev %.2f%s  %.2f s",
                *(len(progress.scores), settings.epochs, loss, progress.scores[-1]),
                *("*" if progress.last_is_best else " ", time.perf_counter() - started),
            )
        task.params.assign(best)
        return progress.scores


def _finished(progress: Progress, settings: TrainingSettings) -> bool:
    out_of_patience = 0 < settings.patience <= progress.epochs_since_best
    return out_of_patience or len(progress.scores) >= settings.epochs


def _run_epoch(task: Task[T], optimizer: Optimizer, finished: int) -> float:
    """Update on each batch, and return the mean loss of an example."""
    settings = optimizer.settings
    random = np.random.default_rng([settings.seed, finished])
    dy.reset_random_seed(int(random.integers(1, 2**31)))
    optimizer.start_epoch(finished)
    batches, total = task.batches(random), 0.0
    hidden = None if log.isEnabledFor(logging.INFO) else True  # None: shown only on a terminal
    for batch in tqdm(batches, f"epoch {finished + 1}", leave=False, unit="batch", disable=hidden):
        for part in [[example] for example in batch] if settings.per_sentence else [batch]:
            with graph.new_graph():
                loss = task.loss(part) * (1 / len(batch))
                if not math.isfinite(value := loss.value()):
                    raise _diverged(f"the loss became {value}", finished)
                loss.backward()
                total += value
        if settings.l2:
            with graph.new_graph():
                penalty = optimizer.penalty()
                penalty.forward()
                penalty.backward()
        try:
            optimizer.update()
        except RuntimeError as error:  # clipping refuses a gradient that is not finite
            raise _diverged(f"an update failed ({error})", finished) from None
    return total / len(batches)


def _diverged(cause: str, finished: int) -> TrainingError:
    return TrainingError(f"{cause} in epoch {finished + 1}; try a lower --rate")


def _score_epoch(task: Task[T], progress: Progress, average: float) -> None:
    progress.weights = task.params.arrays()
    if not all(np.isfinite(weight).all() for weight in progress.weights.values()):
        raise _diverged("a weight became infinite or NaN", len(progress.scores))
    if average:
        # The past's share grows to `average`, so that the first epochs are soon forgotten.
        past = min(average, len(progress.scores) / (len(progress.scores) + 2))
        progress.mean = {
            name: past * progress.mean.get(name, new) + (1 - past) * new
            for name, new in progress.weights.items()
        }
        task.params.assign(progress.mean)
    progress.scores.append(task.score())
