"""Whether a model file, whose checksum is right, holds what a model needs."""

from typing import Any

import numpy as np

from dcnet.nn.modelfile import Stored
from dcnet.text.lemmas import LEMMATIZER_SHAPE
from dcnet.text.shapes import fits
from dcnet.text.tokenizer import TOKENIZER_SHAPE
from parsers.transitions import REDUCE_L, REDUCE_R, SHIFT, SWAP

# The shape of each part of a description.
_COMMON: dict[str, Any] = {"settings": dict, "scores": [float], "words": [str], "pretrained": [str]}
_FOR_LABELS = {"labels": [str], "label_map": {str: str}, "parser": str}
_FOR_SYNTAX = {
    "characters": [str],
    "tags": {str: [str]},
    "actions": {str: [(int, [str])]},
    "root": str,
    "tokenizer": TOKENIZER_SHAPE,
    "lemmatizer": LEMMATIZER_SHAPE,
}


def faulty_part(stored: Stored) -> str | None:
    """The first part of a file that no training could have written."""
    about, syntax = stored.about, stored.kind in ("tagger", "parser")
    shapes = _COMMON | (_FOR_SYNTAX if syntax else _FOR_LABELS)
    if about.get("joint"):
        shapes["tokenizer"] = TOKENIZER_SHAPE
    optional = ("lemmatizer",) if syntax else ("parser", "tokenizer")
    for part, shape in shapes.items():
        if not (fits(about.get(part), shape) or (part in optional and about.get(part, 0) is None)):
            return part
    if not _has_vectors(stored.arrays, len(about["pretrained"]) + 1):
        return "word vectors"
    if not all(map(_is_finite, stored.arrays.values())):  # with NaN, a parse would never end
        return "weights"
    if not syntax:
        return None if about["labels"] else "labels"
    if not all(name in ("upos", "xpos", "feats") and own for name, own in about["tags"].items()):
        return "tags"
    parses = (stored.kind == "parser" and _can_parse(*own) for own in about["actions"].items())
    return None if all(parses) else "actions"


def _has_vectors(arrays: dict[str, Any], rows: int) -> bool:
    codes, scales = arrays.get("pretrained/codes"), arrays.get("pretrained/scales")
    if codes is None or scales is None or (codes.dtype, scales.dtype) != ("int8", "float32"):
        return False
    return codes.ndim == 2 and codes.size >= len(codes) == rows and scales.shape == (rows, 1)


def _is_finite(array: Any) -> bool:
    return array.dtype.kind != "f" or bool(np.isfinite(array).all())


def _can_parse(layer: str, actions: list[Any]) -> bool:
    """Whether these actions finish every parse, and make a tree of the layer's kind."""
    moves, reductions = {move for move, _ in actions}, {REDUCE_L, REDUCE_R}
    if layer == "constituents":
        return moves == {SHIFT, REDUCE_R}
    named = all(labels for move, labels in actions if move in reductions)
    complete = SHIFT in moves and bool(moves & reductions) and moves <= {SHIFT, SWAP, *reductions}
    return layer == "dependencies" and named and complete
