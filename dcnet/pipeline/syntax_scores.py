"""Scoring a tagger or a parser against gold sentences and trees."""

from __future__ import annotations

import logging
from collections import Counter
from typing import TYPE_CHECKING, Any

from dcnet.errors import ModelError, SettingsError
from dcnet.pipeline.treebanks import Gold, Treebank, read_treebank
from dcnet.text.conllu import plain_text
from dcnet.text.scores import bracket_scores, conll_scores, entity_scores
from dcnet.text.sentences import Sentence

if TYPE_CHECKING:
    from dcnet.pipeline.annotator import Tagger

log = logging.getLogger(__name__)


def evaluate_syntax(
    model: Tagger,
    gold: Gold,
    *,
    raw: bool = False,
    beam: int = 1,
    per_sentence: bool = False,
    **reading: Any,
) -> dict[str, float]:
    """The CoNLL 2018 scores of sentences, and EVALB's scores of trees.

    The model is given the gold words or, with `raw`, the text of a CoNLL-U file.
    """
    treebank = read_treebank(gold, parsed=False, **reading)
    if raw and treebank.trees:
        raise SettingsError("--raw needs CoNLL-U; bracketed trees are scored on their own words")
    warn_of_unseen(model, treebank)
    return score_treebank(model, treebank, raw=raw, beam=beam, per_sentence=per_sentence)


def score_treebank(
    model: Tagger, treebank: Treebank, *, raw: bool = False, **options: Any
) -> dict[str, float]:
    """The scores of whatever both the model and the treebank have."""
    scores: dict[str, float] = {}
    if sentences := treebank.sentences:
        text = plain_text(sentences) if raw else [Sentence(s.forms) for s in sentences]
        layers = [name for name in model.layers if name != "constituents"]
        system = list(model.annotate(text, layers, **options))
        blank = treebank.blank_columns()
        scores = {n: x for n, x in conll_scores(sentences, system).items() if n not in blank}
        if not raw:
            del scores["tokens"], scores["sentences"], scores["words"]
            scores |= _column_scores(sentences, system, scores)
    if treebank.trees:
        parsed = list(model.annotate(treebank.trees, ["constituents"], **options))
        if "constituents" in model.layers:
            scores |= bracket_scores(treebank.trees, [s.tree for s in parsed if s.tree])
        elif "xpos" in model.layers:
            tagged = [Sentence(list(tree.words), xpos=tree.tags()) for tree in treebank.trees]
            scores["tagging"] = conll_scores(tagged, parsed)["xpos"]
    if not scores:
        raise ModelError(f"the gold data has none of the model's layers: {', '.join(model.layers)}")
    return scores


def warn_of_unseen(model: Tagger, treebank: Treebank) -> None:
    """Name the gold tags, relations and phrase labels that the model can never give."""
    sentences, choices = treebank.sentences, model.network.choices
    found = {
        "upos": (tag for sentence in sentences for tag in sentence.upos or ()),
        "xpos": (tag for sentence in sentences for tag in sentence.xpos or ()),
        "dependencies": (name for s in sentences if s.heads for name in s.deprels or ()),
        "constituents": (x for t in treebank.trees for x, n in zip(t.labels, t.arities) if x and n),
    }
    blank = treebank.blank_columns()
    for layer in (name for name in found if name in choices and name not in blank):
        known = set(choices[layer])
        if layer in model.network.machines:
            known = {"ROOT", "TOP", model.about["root"]}.union(*(a.labels for a in choices[layer]))
        if unseen := Counter(label for label in found[layer] if label not in known):
            listed = ", ".join(f"{label!r} ({n} times)" for label, n in unseen.most_common(10))
            log.warning("%s not seen in training, and scored as wrong: %s", layer, listed)


def _column_scores(
    gold: list[Sentence], system: list[Sentence], scores: dict[str, float]
) -> dict[str, float]:
    """For a word-and-tag file: `accuracy` and, if the tags mark entities, their F1."""
    if list(scores) != ["upos"]:
        return {}
    tags = [[sentence.upos or [] for sentence in side] for side in (gold, system)]
    entities = any(tag.startswith(("B-", "I-")) for own in tags[0] for tag in own)
    return {"accuracy": scores["upos"]} | (entity_scores(*tags) if entities else {})
