"""The report's pictures, as SVG whose bytes depend only on the records and on Matplotlib."""

import io
from collections.abc import Callable
from statistics import mean, stdev
from typing import Any

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, LogLocator, MaxNLocator, NullLocator

from experiments.protocol import TWINS, Z_SIZES
from experiments.study import MODELS, Study, classification

BLUE, VERMILION, GREY = "#0072b2", "#d55e00", "#666666"  # Okabe and Ito's two, and a neutral
STYLE = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": "medium",
    "axes.titleweight": "bold",
    "figure.labelsize": "medium",
    "font.size": 9,
    "svg.fonttype": "none",  # text, where outlines would take several times the space
    "svg.hashsalt": "dcnet",  # the elements' ids are otherwise random
}
MARKS = {  # twins share a shape and a colour, and the dynamic one is filled
    "nbow": ("x", GREY),
    "lstm": ("+", GREY),
    "dcnn": ("v", GREY),
    "cnn": ("^", GREY),
    "mv-recnn": ("D", GREY),
    "rntn": ("*", GREY),
    "recnn": ("o", VERMILION),
    "dc-recnn": ("o", VERMILION),
    "treelstm": ("s", BLUE),
    "dc-treelstm": ("s", BLUE),
}


def z_sweep(study: Study) -> Figure:
    """Figure 4: DC-RecNN's development accuracy against the size of `z`."""
    figure = Figure((8, 2.2), layout="constrained")
    sets = classification(study)
    for axes, (name, own) in zip(figure.subplots(1, len(sets)), sets.items()):
        points = [
            (z, mean(scores.values()))
            for z in Z_SIZES
            if (scores := own.scores("dc-recnn", variant=f"meta={z},z={z}", field="dev"))
        ]
        axes.plot(*zip(*points), "o-", color=VERMILION, markersize=3.5, linewidth=1.2)
        axes.axvline(own.experiment.sizes("dc-recnn")["z"], color=GREY, linestyle=":", linewidth=1)
        axes.set(xlim=(0, Z_SIZES[-1] + 4), xticks=Z_SIZES[1::2])
        _finish(axes, name, empty=not points)
    figure.supxlabel("Size of z and of the meta state")
    figure.supylabel("Development accuracy (%)")
    return figure


def parameters(study: Study) -> Figure:
    """Each model's test accuracy under `tuned` against its weights outside the word tables."""
    figure = Figure((8, 4.8), layout="constrained")
    for axes, (name, own) in zip(figure.subplots(2, 3).flat, study.items()):
        for model in MARKS:
            if scores := list(own.scores(model).values()):
                count = mean(own.scores(model, field="parameters").values())
                spread = stdev(scores) if len(scores) > 1 else None
                axes.errorbar(count, mean(scores), spread, elinewidth=0.7, **_mark(model))
        axes.set_xscale("log")
        axes.margins(x=0.1)
        axes.xaxis.set_major_locator(LogLocator(subs=_log_ticks(*axes.get_xlim())))
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.xaxis.set_minor_locator(NullLocator())
        _finish(axes, name, empty=not axes.has_data())
    keys = [Line2D([], [], label=MODELS[model], **_mark(model)) for model in MARKS]
    figure.legend(handles=keys, loc="outside upper center", ncols=5, frameon=False)
    figure.supxlabel("Parameters outside the word tables")
    figure.supylabel("Test accuracy (%)")
    return figure


def svg(draw: Callable[[Study], Figure], study: Study) -> bytes:
    """One of the figures, whatever the user's own Matplotlib settings."""
    file = io.BytesIO()
    with style.context(["default", STYLE]):
        draw(study).savefig(file, format="svg", metadata={"Creator": None, "Date": None})
    return file.getvalue()


def _mark(model: str) -> dict[str, Any]:
    shape, colour = MARKS[model]
    fill = colour if model in TWINS else "white"
    return {"marker": shape, "color": colour, "markerfacecolor": fill, "linestyle": "none"}


def _log_ticks(low: float, high: float) -> tuple[int, ...]:
    """The ticks in each decade: few enough to fit in a panel, and enough to read a scale."""
    return (1,) if high > 100 * low else (1, 3) if high > 20 * low else (1, 2, 5)


def _finish(axes: Axes, title: str, *, empty: bool) -> None:
    axes.set_title(title)
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.grid(axis="y", color="#e5e5e5")
    axes.set_axisbelow(True)
    if empty:
        axes.set(xticks=[], yticks=[])
        axes.text(0.5, 0.5, "–", ha="center", transform=axes.transAxes)
