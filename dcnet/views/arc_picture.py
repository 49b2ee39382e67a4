"""A sentence's dependencies in SVG: an arrow from each head, outside the shorter ones."""

from bisect import bisect_left, bisect_right
from typing import NamedTuple

from dcnet.text.sentences import Sentence
from dcnet.views import svg
from dcnet.views.svg import FAINT, SMALL, Picture, text_width

_ASIDE = 6  # an arc leaves its head beside the arrow that arrives there
_RELATION = "#1a5c96"


class _Arc(NamedTuple):
    """Words count from 0, and levels from 1. The root is its own head."""

    head: int
    word: int
    level: int


def arc_picture(sentence: Sentence) -> Picture:
    """Arcs over a row of words; or, if that is too wide, beside a column of them."""
    if not len(sentence):
        return Picture("", 0, 0)
    blank = [""] * len(sentence)
    columns = sentence.deprels or blank, sentence.forms, sentence.upos or sentence.xpos or blank
    arcs = _arcs(sentence.heads or [])
    row = _in_a_row(arcs, *columns)
    if row.width <= svg.PAGE_WIDTH:
        return row
    return min(row, _in_a_column(arcs, *columns), key=lambda picture: picture.width)


def _arcs(heads: list[int]) -> list[_Arc]:
    pairs = [(head - 1, word) for word, head in enumerate(heads) if head]
    arcs = []
    starts, used = [0], [0]  # the skyline: the word at which each stretch starts, and its level
    for head, word in sorted(pairs, key=lambda pair: abs(pair[0] - pair[1])):
        first, last = sorted((head, word))
        below = used[bisect_right(starts, first) - 1 : bisect_left(starts, last)]
        level = max(below, default=0) + 1
        covered = slice(bisect_left(starts, first), bisect_right(starts, last))
        starts[covered], used[covered] = [first, last], [level, used[covered.stop - 1]]
        arcs.append(_Arc(head, word, level))
    top = max(used) + 1
    return arcs + [_Arc(word, word, top) for word, head in enumerate(heads) if not head]


def _in_a_row(arcs: list[_Arc], relations: list[str], forms: list[str], tags: list[str]) -> Picture:
    widths = [max(text_width(form), text_width(tag, SMALL)) + 14 for form, tag in zip(forms, tags)]
    labels = [text_width(relation, SMALL) for relation in relations]
    closing: list[list[_Arc]] = [[] for _ in forms]
    for arc in arcs:
        if arc.head == arc.word:
            widths[arc.word] = max(widths[arc.word], labels[arc.word])
        else:
            closing[max(arc.head, arc.word)].append(arc)
    xs: list[float] = []
    edge = 0.0
    for width, own in zip(widths, closing):  # words move apart until each arc fits its label
        room = [xs[min(head, word)] + labels[word] + 3 * _ASIDE for head, word, _ in own]
        xs.append(max([edge + width / 2, *room]))
        edge = xs[-1] + width / 2
    foot = 24 * max((arc.level for arc in arcs), default=0) + 16 * bool(arcs)
    paths, parts = [], []
    for head, word, level in arcs:
        start, x, y = xs[head] + _aside(head, word), xs[word], foot - 24 * level
        paths.append(f"M{start:.1f} {y if head == word else foot}V{y}H{x:.1f}V{foot - 4}")
        parts.append(f'<path d="M{x:.1f} {foot}l-3.5 -7h7z" fill="{svg.LINE}"/>')
        parts.append(svg.text(relations[word], (start + x) / 2, y - 9, SMALL, fill=_RELATION))
    for x, form, tag in zip(xs, forms, tags):
        parts += [svg.text(form, x, foot + 12), svg.text(tag, x, foot + 30, SMALL, fill=FAINT)]
    return Picture("\n".join([svg.lines(paths), *parts]), edge, foot + 38)


def _in_a_column(
    arcs: list[_Arc], relations: list[str], forms: list[str], tags: list[str]
) -> Picture:
    ys = range(12, 24 * len(forms), 24)
    foot = 14 * max((arc.level for arc in arcs), default=0) + 6
    paths, parts = [], []
    for head, word, level in arcs:
        start, x, y = ys[head] + _aside(head, word), foot - 6 - 14 * level, ys[word]
        paths.append(f"M{x if head == word else foot} {start}H{x}V{y}H{foot - 4}")
        parts.append(f'<path d="M{foot} {y}l-7 -3.5v7z" fill="{svg.LINE}"/>')
    left = foot + 6.0
    styles = (SMALL, _RELATION), (svg.WORD, "#000000"), (SMALL, FAINT)
    for column, (size, fill) in zip((relations, forms, tags), styles):
        parts += [svg.text(cell, left, y, size, "start", fill) for cell, y in zip(column, ys)]
        left += max(text_width(cell, size) for cell in column) + 10
    return Picture("\n".join([svg.lines(paths), *parts]), left, 24 * len(forms))


def _aside(head: int, word: int) -> int:
    return _ASIDE * ((word > head) - (word < head))
