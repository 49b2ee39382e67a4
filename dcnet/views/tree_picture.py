"""A tree in SVG. A subtree keeps to its own strip and a height to its own row, so none overlap."""

from itertools import accumulate, count
from typing import NamedTuple

from dcnet.text.trees import Tree
from dcnet.views import svg
from dcnet.views.colours import Heat
from dcnet.views.svg import SMALL, Picture, text_width
from dcnet.views.terminal import shortened

_BOX_HEIGHT, _PADDING = 18, 5
_NUMBER_WIDTH = text_width("0.000", SMALL)  # so that a page can put other numbers in the boxes


class _Box(NamedTuple):
    """What a node shows. One with no text is a bare joint."""

    text: str
    width: float
    fill: str


def tree_picture(tree: Tree, heat: Heat | None = None) -> Picture:
    """The root on top and the words in a row; or, if that is too wide, the words in a column."""
    boxes = [_box(label or "", heat, node) for node, label in enumerate(tree.labels)]
    upright = _draw(tree, boxes, upright=True)
    if upright.width <= svg.PAGE_WIDTH:
        return upright
    return min(upright, _draw(tree, boxes, upright=False), key=lambda picture: picture.width)


def box_text(label: str | None, number: str) -> str:
    """What is written in a node that has a value."""
    return f"{label} {number}" if label else number


def _box(label: str, heat: Heat | None, node: int) -> _Box:
    if not heat:
        return _Box(label, text_width(label, SMALL) + 2 * _PADDING if label else 0, "#f2f2f2")
    value = heat.values[node]
    text = box_text(label, heat.scale.number(value))
    width = max(text_width(text, SMALL), text_width(box_text(label, ""), SMALL) + _NUMBER_WIDTH)
    return _Box(text, width + 2 * _PADDING, heat.scale.colour(value))


def _draw(tree: Tree, boxes: list[_Box], upright: bool) -> Picture:
    """Places are measured `along` the words, and `down` from the root towards them."""
    children, spans = _children(tree), tree.spans()
    heights = list(tree.fold(lambda _, __: 0, lambda _, below: max(below) + 1))
    word_widths = list(map(text_width, tree.words))
    if upright:
        needs = [
            max(box.width, 0 if below else word_widths[start]) + 10
            for box, below, (start, _) in zip(boxes, children, spans)
        ]
        depths = [_BOX_HEIGHT * bool(box.text) + 0.0 for box in boxes]
    else:
        needs, depths = [_BOX_HEIGHT + 5.0] * len(boxes), [box.width for box in boxes]
    along, length = _along(children, needs)
    rows = [0.0] * (heights[-1] + 1)
    for height, depth in zip(heights, depths):
        rows[height] = max(rows[height], depth)
    gap = 12 if upright else 8
    ends = list(accumulate(row + gap for row in reversed(rows)))[::-1]
    down = [ends[height] - gap - rows[height] / 2 for height in heights]
    foot = ends[0] - gap / 2

    def point(a: float, d: float) -> tuple[float, float]:
        return (a, d) if upright else (d, a)

    def line(*corners: tuple[float, float]) -> str:
        return "M" + "L".join("{:.1f} {:.1f}".format(*point(*corner)) for corner in corners)

    edges, parts = [], []
    for node, (below, (start, end)) in enumerate(zip(children, spans)):
        here = along[node], down[node]
        edges += [line(here, (along[c], down[node]), (along[c], down[c])) for c in below]
        if boxes[node].text:
            parts.append(_node(boxes[node], *point(*here), shortened(tree.words, start, end)))
        if not below:
            edges.append(line(here, (along[node], foot)))
            x, y = point(along[node], foot + (11 if upright else 5))
            parts.append(svg.text(tree.words[start], x, y, anchor="middle" if upright else "start"))
    size = point(length, foot + (21 if upright else 5 + max(word_widths)))
    return Picture("\n".join([svg.lines(edges), *parts]), *size)


def _children(tree: Tree) -> list[list[int]]:
    numbers = count()
    nodes = tree.fold(
        lambda _, __: (next(numbers), list[int]()),
        lambda _, below: (next(numbers), [number for number, _ in below]),
    )
    return [below for _, below in nodes]


def _along(children: list[list[int]], needs: list[float]) -> tuple[list[float], float]:
    """Each node's middle, halfway between its outer children, and the length of the whole."""
    reach: list[tuple[float, float]] = []  # of each subtree, before and after its top node
    places = [0.0] * len(needs)  # from the parent at first
    for below, need in zip(children, needs):
        length = 0.0
        for child in below:
            places[child] = length + reach[child][0]
            length += sum(reach[child])
        middle = (places[below[0]] + places[below[-1]]) / 2 if below else 0
        for child in below:
            places[child] -= middle
        reach.append((max(middle, need / 2), max(length - middle, need / 2)))
    places[-1] = reach[-1][0]
    for node in reversed(range(len(needs))):
        for child in children[node]:
            places[child] += places[node]
    return places, sum(reach[-1])


def _node(box: _Box, x: float, y: float, phrase: str) -> str:
    return (
        f'<g class="node"><title>{svg.escape(phrase)}</title>'
        f'<rect x="{x - box.width / 2:.1f}" y="{y - _BOX_HEIGHT / 2:.1f}" width="{box.width:.1f}" '
        f'height="{_BOX_HEIGHT}" rx="4" fill="{box.fill}" stroke="{svg.LINE}" stroke-width="0.6"/>'
        f"{svg.text(box.text, x, y, SMALL)}</g>"
    )
