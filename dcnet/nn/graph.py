"""DyNet's one computation graph: starting it quietly, sharing it, and moving arrays in and out."""

import struct
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeAlias

import _dynet as dy
import numpy as np
from numpy.typing import NDArray

Expression: TypeAlias = Any  # `dy.Expression`; it holds one item or a batch of them
State: TypeAlias = tuple[Expression, ...]  # what a cell or an RNN carries; `h` comes first
Array: TypeAlias = NDArray[Any]

lock = threading.RLock()  # DyNet has one graph per process, so threads take turns
_started = threading.Event()

_POOL = 216  # megabytes, which hold the graphs of prediction


def start(megabytes: int = _POOL) -> None:
    """Start DyNet, once, without reading `sys.argv`, and with `megabytes` for a graph's values.

    Clearing the usual pool takes a tenth of a second. After a smaller start, see `make_room`.
    """
    if _started.is_set() or "dynet" in sys.modules:  # importing that module starts it too
        return
    settings = dy.DynetParams()
    off = dict.fromkeys(["autobatch", "profiling", "weight_decay", "shared_params"], 0)
    pools = f"{megabytes},1,16,1"  # then gradients, weights and scratch
    settings.from_config(off | {"mem": pools, "seed": 1, "requested_gpus": 0, "gpu_mask": []})
    settings.init()
    _started.set()


@contextmanager
def new_graph() -> Iterator[None]:
    """Hold an empty graph. Every expression made before it becomes invalid."""
    with lock:
        start()
        dy.renew_cg(autobatching=False)  # whatever the program around us has chosen
        yield


@cache
def make_room() -> None:
    """Grow a small pool in one step. The many steps that it takes by itself are never freed."""
    with new_graph():
        dy.zeros((_POOL - 16) << 18).forward()


def from_rows(rows: Array) -> Expression:
    """An `(n, d)` array as a batch of `n` constant vectors."""
    values = np.ascontiguousarray(rows, np.float32).ravel()
    return dy.inputTensorTranspose(values.data, (rows.shape[1],), len(rows))


def to_rows(batch: Expression) -> Array:
    """A batch of `n` vectors as an `(n, d)` array."""
    values = batch.vec_value()  # packing the list is twice as quick as handing it to NumPy
    packed = struct.pack(f"{len(values)}f", *values)
    return np.frombuffer(packed, np.float32).reshape(batch_size(batch), -1)


def best_rows(scores: Expression) -> Array:
    """The position of the highest score in each vector of a batch."""
    return scores.tensor_value().argmax(0).as_numpy().reshape(-1).astype(np.intp)


def batch_size(batch: Expression) -> int:
    """How many items an expression holds."""
    return batch.dim()[1]


def inverse(order: Array) -> Array:
    """The permutation that undoes `order`."""
    back = np.empty_like(order)
    back[order] = np.arange(len(order))
    return back


def pick(batch: Expression, positions: Array) -> Expression:
    """The items of a batch at `positions`, which may repeat."""
    return dy.pick_batch_elems(batch, positions.tolist())
