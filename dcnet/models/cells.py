"""The static cells, and the class from which every cell derives.

Equation numbers are those of Liu, Qiu and Huang (2017). Vectors may be batched.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

import _dynet as dy
import numpy as np

from dcnet.errors import SettingsError
from dcnet.nn.graph import Expression, State
from dcnet.nn.layers import Affine, Gates, gated, split
from dcnet.nn.parameters import Parameters


@dataclass(frozen=True)
class Sizes:
    """The sizes of a word vector, a state, a meta state and the controlling vector."""

    e: int
    d: int
    m: int = 30
    z: int = 30
    z_bias: float = 1.0  # added to z where it scales; the paper has 0


class Cell(ABC):
    """A composition function: `class Mine(Cell, name="mine")` makes `cell="mine"` available.

    A cell takes `(params, sizes)` and makes its weights from `params`. A state is a tuple of
    expressions with `h`, of size `sizes.d`, first.
    """

    named: ClassVar[dict[str, type[Cell]]] = {}
    usual_size: ClassVar[int] = 100  # `d`, unless the settings give another
    word_extra = 0  # numbers that each word learns for this cell alone, after its vector in `x`

    def __init_subclass__(cls, name: str = "") -> None:
        if name:
            Cell.named[name] = cls

    @abstractmethod
    def __init__(self, params: Parameters, sizes: Sizes) -> None: ...

    @abstractmethod
    def leaf(self, x: Expression) -> State:
        """The state of a word with the vector `x`."""

    @abstractmethod
    def compose(self, left: State, right: State) -> State:
        """The state of a phrase, from those of its two parts."""


def cell_named(name: str, others: Iterable[str] = ()) -> type[Cell]:
    """The cell with this name. If there is none, the error offers `others` as well."""
    if name not in Cell.named:
        raise SettingsError(
            f"no cell is called {name!r}; there are {', '.join([*Cell.named, *others])}. "
            "For a cell of your own, import its class first (`dcnet --plugin FILE.py ...`)"
        )
    return Cell.named[name]


class Projection:
    """A word's `h` in the RecNN family: its vector, through a learned map if `d ≠ e`."""

    def __init__(self, params: Parameters, sizes: Sizes) -> None:
        self.map = Affine(params, [sizes.e], sizes.d) if sizes.e != sizes.d else None

    def __call__(self, x: Expression) -> Expression:
        return self.map(x) if self.map else x


class RecNN(Cell, name="recnn"):
    """Eq. 1: `h = tanh(W [hl; hr] + b)`.

    `W` starts close to adding the two children (Socher et al. 2013). Under a random `W`, a word
    reaches the root differently on every path, and labels at the root alone teach little.
    """

    pair_gates: ClassVar[int] = 1
    identity: ClassVar[tuple[float, ...]] = (0.7, 0.7)  # about √½, which keeps the variance

    def __init__(self, params: Parameters, sizes: Sizes) -> None:
        self.word = Projection(params["word"], sizes)
        self.pair = Gates(params["pair"], [sizes.d, sizes.d], sizes.d, 1, identity=self.identity)

    def leaf(self, x: Expression) -> State:
        return (self.word(x),)

    def compose(self, left: State, right: State) -> State:
        return self.merge(self.pair(left[0], right[0]), left, right)

    @staticmethod
    def merge(gates: list[Expression], left: State, right: State) -> State:
        """The arithmetic after the affine map, whether that is static or generated."""
        return (dy.tanh(gates[0]),)


class TreeLSTM(Cell, name="treelstm"):
    """Eq. 2-4, with the state `(h, c)`. Products with a zero `x` or zero children are skipped."""

    word_gates: ClassVar[int] = 3
    pair_gates: ClassVar[int] = 5
    identity: ClassVar[tuple[float, ...]] = ()  # `c` adds the children as it is

    def __init__(self, params: Parameters, sizes: Sizes) -> None:
        self.word = Gates(params["word"], [sizes.e], sizes.d, self.word_gates)
        self.pair = Gates(params["pair"], [sizes.d, sizes.d], sizes.d, self.pair_gates)

    def leaf(self, x: Expression) -> State:
        return self.start(self.word(x))

    def compose(self, left: State, right: State) -> State:
        return self.merge(self.pair(left[0], right[0]), left, right)

    @staticmethod
    def start(gates: list[Expression]) -> State:
        """Eq. 3-4 at a leaf."""
        g, o, i = gates
        c = gated(dy.tanh(g), i)
        return gated(dy.tanh(c), o), c

    @staticmethod
    def merge(gates: list[Expression], left: State, right: State) -> State:
        """Eq. 3-4 at an inner node."""
        g, o, i, f_l, f_r = gates
        c = dy.esum([gated(dy.tanh(g), i), gated(left[1], f_l), gated(right[1], f_r)])
        return gated(dy.tanh(c), o), c


class RNTN(RecNN, name="rntn"):
    """Socher et al. (2013): `h = tanh(uᵀ V u + W u + b)`, where `u = [hl; hr]`.

    `V` is stored times `2d`. At the common rate, its `4d²` steps for each output would add up
    and saturate the `tanh`.
    """

    usual_size = 25

    def __init__(self, params: Parameters, sizes: Sizes) -> None:
        super().__init__(params, sizes)
        self.shape = sizes.d, 2 * sizes.d
        self.tensor = Affine(params["V"], [2 * sizes.d], 2 * sizes.d**2, bias=False)

    def compose(self, left: State, right: State) -> State:
        u = dy.concatenate([left[0], right[0]])
        (linear,) = self.pair(left[0], right[0])
        v_u = dy.reshape(self.tensor(u * self.shape[1] ** -1), self.shape)
        return (dy.tanh(dy.affine_transform([linear, v_u, u])),)


class MVRecNN(RecNN, name="mv-recnn"):
    """Socher et al. (2012), with the state `(a, A)`: `h = tanh(W [B a; A b])`, `H = Wm [A; B]`.

    A word's matrix is `I + U V` of rank 3, as there, so that the vocabulary fits in memory.
    """

    usual_size = 25
    rank = 3

    def __init__(self, params: Parameters, sizes: Sizes) -> None:
        super().__init__(params, sizes)
        self.e, self.d = sizes.e, sizes.d
        self.word_extra = 2 * self.rank * sizes.d
        self.mix = [params.add(name, np.eye(sizes.d) / 2) for name in ("Wml", "Wmr")]

    def leaf(self, x: Expression) -> State:
        u, v = split(dy.pick_range(x, self.e, self.e + self.word_extra), 2)
        u, v = dy.reshape(u, (self.d, self.rank)), dy.reshape(v, (self.rank, self.d))
        matrix = dy.affine_transform([dy.inputTensor(np.eye(self.d)), u, v])
        return self.word(dy.pick_range(x, 0, self.e)), matrix

    def compose(self, left: State, right: State) -> State:
        (a, A), (b, B), zero = left, right, dy.zeros(self.d)
        (gate,) = self.pair(dy.affine_transform([zero, B, a]), dy.affine_transform([zero, A, b]))
        H = dy.affine_transform([dy.zeros((self.d, self.d)), self.mix[0], A, self.mix[1], B])
        return dy.tanh(gate), H
