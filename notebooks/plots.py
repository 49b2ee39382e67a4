"""The lessons' curves and heat maps, in colours that suit colour-blind readers."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7"]  # from Okabe and Ito's palette
MARKERS = "os^D"  # so that no line is known by its colour alone

plt.rcParams.update({"figure.dpi": 90, "font.size": 10, "legend.frameon": False})


def curves(
    lines: Mapping[str, Sequence[float]],
    xlabel: str,
    ylabel: str,
    x: Sequence[float] | None = None,
    log: str = "",
) -> None:
    """A line for each name, over `x` or 0, 1, 2, ... `log` names the logarithmic axes."""
    _, axes = plt.subplots(figsize=(5.5, 3))
    for (name, values), colour, marker in zip(lines.items(), COLOURS, MARKERS):
        axes.plot(x or range(len(values)), values, marker=marker, ms=4, color=colour, label=name)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel=xlabel, ylabel=ylabel, **{f"{axis}scale": "log" for axis in log})
    if "y" not in log:
        axes.set_ylim(0, 1.05 * max(map(max, lines.values())))
    if x:
        axes.set_xticks(x, map(str, x))
        axes.set_xticks([], minor=True)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    plt.show()


def heat_map(
    values: ArrayLike,
    rows: Sequence[object],
    columns: Sequence[object],
    scale: str,
    *,
    xlabel: str = "",
    ylabel: str = "",
    paths: Mapping[str, Sequence[int]] | None = None,
) -> None:
    """A matrix, with a colour bar called `scale`. Each of `paths` picks a row in every column."""
    slanted = max(len(line) for column in columns for line in str(column).splitlines()) > 7
    width = min(0.75 * len(columns), 7)
    _, axes = plt.subplots(figsize=(width + 1.2, max(0.3 * len(rows), 1.6)))
    image = axes.imshow(values, aspect="auto", **_colours(values))
    axes.set_xticks(range(len(columns)), map(str, columns))
    axes.set_yticks(range(len(rows)), map(str, rows))
    axes.set(xlabel=xlabel, ylabel=ylabel)
    if slanted:
        plt.setp(axes.get_xticklabels(), rotation=35, ha="right", rotation_mode="anchor")
    for (name, path), style in zip((paths or {}).items(), ["o-", "s:"]):
        axes.plot(path, style, color="black", mfc="white", label=name)
    if paths:
        axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=len(paths))
    plt.colorbar(image, label=scale)
    plt.show()


def matrices(named: Mapping[str, ArrayLike]) -> None:
    """Matrices side by side, on one scale."""
    figure, row = plt.subplots(1, len(named), figsize=(2.4 * len(named) + 1, 2.2), squeeze=False)
    colours = _colours(list(named.values()))
    for axes, (name, matrix) in zip(row[0], named.items()):
        image = axes.imshow(matrix, **colours)
        axes.set(title=name, xticks=[], yticks=[])
    figure.colorbar(image, ax=row[0], label="weight")
    plt.show()


def _colours(values: ArrayLike) -> dict[str, object]:
    """White is zero, blue is positive and red is negative."""
    limit = np.abs(values).max()
    if np.min(values) >= 0:
        return {"cmap": "Blues", "vmin": 0, "vmax": limit}
    return {"cmap": "RdBu", "vmin": -limit, "vmax": limit}
