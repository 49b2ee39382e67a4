"""Trees and scores drawn as plain text. No drawing ends in a line break."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

from dcnet.text.scores import LabelScores
from dcnet.text.sentences import Sentence
from dcnet.text.trees import Tree
from dcnet.views.colours import Heat

_MAX_DEPTH = 40  # levels that are indented; a deeper node's depth is written out
_MAX_CONFUSED = 20  # labels in a confusion matrix; of more, the commonest mistakes are listed
# Characters that move the cursor, start an escape sequence, turn the line, or that XML forbids.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def draw_tree(tree: Tree) -> str:
    """An outline with a line for each word and for each node that branches."""
    chains: list[list[str]] = []  # what each line says, from its lowest node upwards
    children: list[list[int]] = []

    def leaf(label: str | None, word: str) -> int:
        chains.append([f"{label} {word}" if label else word])
        children.append([])
        return len(chains) - 1

    def inner(label: str | None, below: list[int]) -> int:
        if len(below) == 1:
            chains[below[0]].append(label or "·")
            return below[0]
        chains.append([label or "·"])
        children.append(below)
        return len(chains) - 1

    *_, root = tree.fold(leaf, inner)
    return _outline(root, children, [" ─ ".join(reversed(chain)) for chain in chains])


def draw_phrases(trees: Sequence[Tree], heat: Heat | None = None, colour: bool = False) -> str:
    """Outlines of binary trees, with each node's value and label in front of its words."""
    labels = [harmless(label or "") for tree in trees for label in tree.labels]
    numbers = list(map(heat.scale.number, heat.values)) if heat else []
    label_width, number_width = max(map(_width, labels)), max(map(len, numbers), default=0)

    def margin(node: int) -> str:
        cells = []
        if heat:
            cells.append(f" {numbers[node]:>{number_width}} ")
        if heat and colour:
            red, green, blue = (round(part / 51) for part in heat.scale.rgb(heat.values[node]))
            cells[0] = f"\x1b[38;5;16;48;5;{16 + 36 * red + 6 * green + blue}m{cells[0]}\x1b[0m"
        if label_width:
            cells.append(labels[node] + " " * (label_width - _width(labels[node]) + 1))
        return " ".join([*cells, ""])

    drawings, first = [], 0
    for tree in trees:
        spans = tree.spans()
        texts = [
            shortened(tree.words, *span) if n else None for span, n in zip(spans, tree.arities)
        ]
        lines = draw_tree(replace(tree, labels=tuple(texts))).split("\n")
        downwards = sorted((start, -end, node) for node, (start, end) in enumerate(spans, first))
        drawings.append("\n".join(margin(at[-1]) + line for at, line in zip(downwards, lines)))
        first += len(spans)
    return "\n\n".join(drawings)


def draw_dependencies(sentence: Sentence) -> str:
    """A line for each word, in order, with its tag and relation and an arc from its head."""
    columns = [sentence.forms, sentence.upos or sentence.xpos, sentence.deprels]
    cells = [list(row) for row in zip(*filter(None, columns))]
    if not (heads := sentence.heads):
        return _table(cells, text_columns=3)
    if (arcs := _arcs(heads)) is None:  # too deep to draw, so the heads are given by number
        numbered = [[str(i), *row, str(head)] for i, (row, head) in enumerate(zip(cells, heads), 1)]
        return _table(numbered, text_columns=4)
    return "\n".join(map(" ".join, zip(arcs, _table(cells, text_columns=3).split("\n"))))


def draw_scores(scores: Mapping[str, Any]) -> str:
    """What `evaluate` returns: the report on labels, if any, and a line for each other score."""
    report = LabelScores.__required_keys__ if "confusion" in scores else frozenset()
    rows = [
        [name, f"{score:.2f}" if isinstance(score, float) else str(score)]
        for name, score in scores.items()
        if name not in report
    ]
    parts = [draw_label_report(cast(LabelScores, scores))] if report else []
    return "\n\n".join([*parts, _table(rows)] if rows else parts)


def draw_facts(facts: Mapping[str, Any]) -> str:
    """A line for each fact, with those of a nested mapping indented."""
    rows = []
    for name, fact in facts.items():
        if isinstance(fact, Mapping):
            rows += [[name, ""], *([f"  {own}", str(value)] for own, value in fact.items())]
        else:
            rows.append([name, ", ".join(map(str, fact)) if isinstance(fact, list) else str(fact)])
    return _table(rows, text_columns=2)


def draw_label_report(scores: LabelScores) -> str:
    """Accuracy, each label's scores, and which labels were taken for which."""
    summary = [["accuracy", f"{scores['accuracy']:.2f}"], ["macro F1", f"{scores['macro_f1']:.2f}"]]
    labels = [["label", "precision", "recall", "F1", "count"]] + [
        [name, *(f"{own[key]:.2f}" for key in ("precision", "recall", "f1")), f"{own['count']:.0f}"]
        for name, own in scores["labels"].items()
    ]
    confusion = scores["confusion"]
    if len(confusion) <= _MAX_CONFUSED:
        matrix = [["gold \\ predicted", *next(iter(confusion.values()), ())]]
        matrix += [[name, *map(str, row.values())] for name, row in confusion.items()]
    else:
        mistakes = sorted(
            (-count, f"{name} → {other}")
            for name, row in confusion.items()
            for other, count in row.items()
            if count and name != other
        )
        matrix = [["commonest mistakes (gold → predicted)", "count"]]
        matrix += [[pair, str(-count)] for count, pair in mistakes[:_MAX_CONFUSED]]
    return "\n\n".join(map(_table, (summary, labels, matrix)))


def draw_columns(rows: list[list[str]]) -> str:
    """Rows of text in aligned columns."""
    return _table(rows, text_columns=len(rows[0]))


def shortened(words: Sequence[str], start: int, end: int, most: int = 8) -> str:
    """The phrase `words[start:end]`, without its middle if it has more than `most` words."""
    if end - start <= most:
        return " ".join(words[start:end])
    return " ".join([*words[start : start + most // 2], "…", *words[end - most // 2 : end]])


def harmless(text: str) -> str:
    """The text with its control characters written as escapes, such as `\\x1b`."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def _outline(root: int, children: list[list[int]], texts: list[str]) -> str:
    lines = []
    pending = [(root, 0, "", "")]  # node, depth, the start of its line and of its children's
    while pending:
        node, depth, lead, indent = pending.pop()
        mark = f"[{depth}] " if depth > _MAX_DEPTH else ""
        lines.append(lead + mark + harmless(texts[node]))
        for position, child in enumerate(reversed(children[node])):
            branch, bar = ("├─", "│  ") if position else ("└─", "   ")
            below = indent + bar if depth + 1 < _MAX_DEPTH else indent
            pending.append((child, depth + 1, f"{indent}{branch} ", below))
    return "\n".join(lines)


# A cell of the arc diagram is a sum of these: the sides through which a line leaves it.
_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_GLYPHS = " ╵╷│╴╯╮┤╶╰╭├─┴┬┼"


def _arcs(heads: Sequence[int]) -> list[str] | None:
    """For each word, its row of the arc diagram; None if that needs too many columns.

    The arcs from one head share a vertical line, which lies outside those of the words below it.
    """
    families: dict[int, list[int]] = {}
    for word, head in enumerate(heads):
        if head:
            families.setdefault(head - 1, [head - 1]).append(word)
    order = [word for word, head in enumerate(heads) if not head]
    for word in order:
        order += families.get(word, [])[1:]
    if len(order) < len(heads):  # a cycle
        return None
    rows = [[0] * (_MAX_DEPTH + 1) for _ in heads]  # columns count leftwards from the words
    used = [0] * len(heads)
    for family in filter(None, map(families.get, reversed(order))):
        top, bottom = min(family), max(family)
        column = max(used[top : bottom + 1]) + 1
        if column > _MAX_DEPTH:
            return None
        for row in range(top, bottom + 1):
            used[row] = column
            rows[row][column] |= _UP * (row > top) | _DOWN * (row < bottom)
        for row in family:
            rows[row][column] |= _RIGHT
            for nearer in range(1, column):
                if rows[row][nearer] != _UP | _DOWN:  # pass under a line that crosses this one
                    rows[row][nearer] |= _LEFT | _RIGHT
    width = max(used)
    return [
        "".join(_GLYPHS[cell] for cell in row[width:0:-1]) + ("▸" if head else "●")
        for row, head in zip(rows, heads)
    ]


def _table(rows: list[list[str]], text_columns: int = 1) -> str:
    """Aligned columns: the first few to the left, and the others, of numbers, to the right."""
    rows = [list(map(harmless, row)) for row in rows]
    widths = [max(map(_width, column)) for column in zip(*rows)]

    def pad(column: int, cell: str) -> str:
        spaces = " " * (widths[column] - _width(cell))
        return cell + spaces if column < text_columns else spaces + cell

    return "\n".join("  ".join(map(pad, range(len(row)), row)).rstrip() for row in rows)


def _width(text: str) -> int:
    """How many cells of a terminal the text takes."""
    return sum(
        2 if unicodedata.east_asian_width(character) in "WF" else 1
        for character in text
        if unicodedata.category(character) not in ("Mn", "Me", "Cf")
    )
