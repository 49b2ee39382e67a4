"""The output formats. Each function gives one item's text, with its last line break."""

import json
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from dcnet.pipeline.predictions import Prediction
from dcnet.text.conllu import format_conllu
from dcnet.text.sentences import Sentence, Word
from dcnet.text.spreadsheet import tsv_row
from dcnet.text.trees import Tree
from dcnet.views.terminal import draw_dependencies, draw_tree

_json = json.JSONEncoder(ensure_ascii=False).encode
_LINE_ENDS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}  # to some readers


class SentenceFormat(NamedTuple):
    """A writer of a sentence and its number, and the layers that it shows; None means all."""

    write: Callable[[Sentence, int], str]
    layers: tuple[str, ...] | None = None


def _json_line(record: dict[str, Any]) -> str:
    line = _json(record)
    return (line if line.isascii() else line.translate(_LINE_ENDS)) + "\n"


def _tagged(sentence: Sentence, _: int) -> str:
    pairs = zip(sentence.forms, sentence.upos or sentence.xpos or ["_"] * len(sentence))
    return " ".join([f"{form}/{tag}".replace(" ", "-SPC-") for form, tag in pairs]) + "\n"


def _brackets(sentence: Sentence, _: int) -> str:
    return f"{sentence.tree or ''}\n"


def _binary(sentence: Sentence, _: int) -> str:
    return f"{tree.binarize()}\n" if (tree := sentence.tree) else "\n"


def _sentence_record(sentence: Sentence, _: int) -> str:
    record: dict[str, Any] = {"text": sentence.text}
    if sentence.line:
        record["line"] = sentence.line
    elif sentence.starts:
        record["start"] = sentence.starts[0]
    return _json_line(record | {"words": [dict(zip(Word._fields, w)) for w in sentence.words]})


def _word_rows(sentence: Sentence, number: int) -> str:
    rows = [("sentence", *Word._fields)] * (number == 1) + [(number, *w) for w in sentence.words]
    return "".join(tsv_row("" if x is None else str(x) for x in row) + "\n" for row in rows)


def _drawn_sentence(sentence: Sentence, _: int) -> str:
    return draw_dependencies(sentence) + "\n\n" if sentence.heads else _outline(sentence, 0)


def _outline(sentence: Sentence, _: int) -> str:
    return draw_tree(tree) + "\n\n" if (tree := sentence.tree) else "\n"


SENTENCE_FORMATS = {
    "conllu": SentenceFormat(format_conllu),
    "tagged": SentenceFormat(_tagged, ("upos",)),
    "brackets": SentenceFormat(_brackets, ("constituents",)),
    "binary": SentenceFormat(_binary, ("constituents",)),
    "jsonl": SentenceFormat(_sentence_record),
    "tsv": SentenceFormat(_word_rows),
    "tree": SentenceFormat(_drawn_sentence, ("upos", "dependencies")),
    "outline": SentenceFormat(_outline, ("constituents",)),
}
DOCUMENTS = ("svg", "html")  # one for the whole input
VIEWS = (*DOCUMENTS, "steps")  # the formats of `parse_views`


def _label_row(prediction: Prediction, phrases: bool) -> str:
    if prediction.label is None:
        return "\n"
    if phrases:
        return "".join(_row(phrase, phrase.text) for phrase in prediction.phrases[::-1]) + "\n"
    return _row(prediction, *prediction.texts)


def _row(answer: Any, *texts: str) -> str:
    return tsv_row([answer.label, f"{answer.probabilities[answer.label]:.4f}", *texts]) + "\n"


def _label_record(prediction: Prediction, phrases: bool) -> str:
    record: dict[str, Any] = {
        "text": prediction.text,
        "label": prediction.label,
        "probabilities": prediction.probabilities,
    }
    if len(texts := prediction.texts) > 1:
        record["texts"] = texts
    if phrases:
        record["phrases"] = list(map(asdict, prediction.phrases))
    return _json_line(record)


def _labelled_tree(prediction: Prediction) -> Tree | None:
    labels = tuple(phrase.label for phrase in prediction.phrases)
    return prediction.tree and replace(prediction.tree, labels=labels)


def _label_brackets(prediction: Prediction, _: bool) -> str:
    return f"{_labelled_tree(prediction) or ''}\n"


def _drawn_labels(prediction: Prediction, _: bool) -> str:
    return draw_tree(tree) + "\n\n" if (tree := _labelled_tree(prediction)) else "\n"


# The second argument says whether to show the phrases too.
PREDICTION_FORMATS: dict[str, Callable[[Prediction, bool], str]] = {
    "tsv": _label_row,
    "jsonl": _label_record,
    "brackets": _label_brackets,
    "tree": _drawn_labels,
}
