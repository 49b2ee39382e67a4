"""Training taggers and parsers."""

import logging
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from statistics import mean
from typing import Any, TypeVar

import numpy as np

from dcnet.errors import DataError, SettingsError
from dcnet.nn.modelfile import read_model
from dcnet.nn.parameters import Parameters
from dcnet.pipeline.annotator import Parser, Tagger
from dcnet.pipeline.loading import locate
from dcnet.pipeline.model import check_run
from dcnet.pipeline.pretrained import VectorSource, choose_vectors
from dcnet.pipeline.syntax_scores import score_treebank, warn_of_unseen
from dcnet.pipeline.treebanks import Gold, Treebank, is_given, read_treebank
from dcnet.text.files import Source, parts_of
from dcnet.text.lemmas import Lemmatizer
from dcnet.text.limits import MAX_BEAM
from dcnet.text.sentences import Sentence
from dcnet.text.tokenizer import Tokenizer
from dcnet.text.vocabulary import key
from parsers import constituents, dependencies
from parsers.network import COLUMNS, Annotated, inventories
from parsers.settings import RECIPES

log = logging.getLogger(__name__)

M = TypeVar("M", bound=Tagger)


def train_tagger(train: Gold, dev: Gold | None = None, **options: Any) -> Tagger:
    """Train on CoNLL-U, on a file of words and tags, or on the tags in bracketed trees.

    The options are those of `train_syntax_model`, and the fields of `TaggerSettings`.
    """
    return train_syntax_model(Tagger, train, dev, **options)


def train_parser(train: Gold, dev: Gold | None = None, **options: Any) -> Parser:
    """Train on CoNLL-U, on bracketed trees, or on both with one encoder.

    The options are those of `train_syntax_model`, and the fields of `ParserSettings`.
    """
    return train_syntax_model(Parser, train, dev, **options)


def train_syntax_model(
    kind: type[M],
    train: Gold,
    dev: Gold | None,
    *,
    output: Source | None = None,
    resume: bool = False,
    recipe: str = "tuned",
    vectors: VectorSource = "en",
    input: str | None = None,
    tag_column: int | None = None,
    encoding: str = "utf-8",
    **changes: Any,
) -> M:
    """Train, and return the model of the best epoch: by LAS and bracket F1, or else by tags.

    Without `dev`, a tenth of `train` is held out. Each best epoch is written to `output`, and
    `resume` goes on from the checkpoint beside it.
    """
    if recipe not in RECIPES:
        raise SettingsError(f"recipe must be one of {', '.join(RECIPES)}, not {recipe!r}")
    settings: Any = kind.settings_class.of(RECIPES[recipe], changes)
    if kind is Parser and settings.beam > MAX_BEAM:
        raise SettingsError(f"beam must be from 1 to {MAX_BEAM}, not {settings.beam}")
    if settings.words != "both" and vectors not in (None, "en"):
        log.warning("the vectors are not used, as `words` is %s", settings.words)
    train, dev = parts_of(train), parts_of(dev)
    check_run(output, [*train, *dev, vectors], resume)
    parsed = kind is Parser
    read = partial(
        read_treebank, parsed=parsed, input=input, encoding=encoding, tag_column=tag_column
    )
    training, development = (read(train), read(dev)) if dev else _hold_out(read(train))

    root = _root_label(training.sentences)
    examples = _examples(training, root, parsed)
    keys = [key(form) for example in examples for form in example.forms]
    vectors = vectors if settings.words == "both" else None
    pretrained = choose_vectors(vectors, keys, settings.max_vectors, size=1, length=6)
    about = inventories(examples, settings) | _text_models(training.sentences) | {"root": root}
    model = kind(settings, about, pretrained, Parameters(settings.seed))
    warn_of_unseen(model, development)
    options = {"beam": settings.beam if parsed else 1, "per_sentence": settings.per_sentence}
    model.fit(
        [*examples, *(s.forms for s in development.sentences), *development.trees],
        partial(_batches, examples, settings.batch_size),
        model.network.loss,
        lambda: _headline(score_treebank(model, development, **options)),
        output,
        resume,
    )
    model.dev_scores = score_treebank(model, development, **options)
    return model


def _hold_out(treebank: Treebank) -> tuple[Treebank, Treebank]:
    """The last tenth is for development, which leaves the running text of the rest whole."""
    sentences, trees = treebank.sentences, treebank.trees
    s, t = (max(1, len(part) * 9 // 10) for part in (sentences, trees))
    if not sentences[s:] and not trees[t:]:
        raise DataError("one sentence is too few to hold some out; give development data (--dev)")
    log.info("held out the last %d sentences for development", len(sentences[s:] + trees[t:]))
    return Treebank(sentences[:s], trees[:t]), Treebank(sentences[s:], trees[t:])


def _root_label(sentences: Sequence[Sentence]) -> str:
    arcs = (arc for s in sentences for arc in zip(s.heads or (), s.deprels or ()))
    roots = Counter(deprel for head, deprel in arcs if head == 0)
    return max(roots, key=roots.__getitem__, default="root")


def _examples(treebank: Treebank, root: str, parsed: bool) -> list[Annotated]:
    """A tree joins the sentence with the same words, if there is one, so both are read once."""
    sentences = treebank.sentences
    used = [c for c in COLUMNS if any(is_given(getattr(s, c)) for s in sentences)]
    examples = []
    for sentence in sentences:
        layers = {name: getattr(sentence, name) for name in used}
        # FEATS is `_` for many words; in another column, that means the sentence lacks it.
        layers = {
            n: tags for n, tags in layers.items() if is_given(tags) or (tags and n == "feats")
        }
        if parsed and sentence.heads and sentence.deprels:
            deprels = ["dep" if name == root != "_" else name for name in sentence.deprels]
            layers["dependencies"] = dependencies.oracle(sentence.heads, deprels)
        examples.append(Annotated(sentence.forms, layers))
    twins = {tuple(example.forms): example for example in examples}
    for tree in treebank.trees:
        if not (example := twins.pop(tree.words, None)):
            examples.append(example := Annotated(tree.words, {}))
        if is_given(tags := tree.tags()):
            example.layers.setdefault("xpos", tags)
        if parsed:
            example.layers["constituents"] = constituents.oracle(tree)
    if not (examples := [example for example in examples if example.layers]):
        raise DataError("the training data has no tags and no trees")
    return examples


def _text_models(sentences: Sequence[Sentence]) -> dict[str, Any]:
    """Only CoNLL-U shows how text is spaced, so other data borrows the English tokenizer."""
    spaced = [sentence for sentence in sentences if sentence.misc]
    lemmatized = [sentence for sentence in sentences if is_given(sentence.lemmas)]
    return {
        "tokenizer": Tokenizer.train(spaced).to_json()
        if spaced
        else read_model(locate("en")).about["tokenizer"],
        "lemmatizer": Lemmatizer.train(lemmatized).to_json() if lemmatized else None,
    }


def _batches(
    examples: Sequence[Annotated], size: int, random: np.random.Generator
) -> list[list[Annotated]]:
    """Sentences with the same layers and about the same length, so that few steps are narrow."""
    noisy = [len(example.forms) for example in examples] * random.uniform(0.85, 1.15, len(examples))
    ordered = sorted(zip((list(example.layers) for example in examples), noisy, range(len(noisy))))
    batches = []
    for _, group in groupby(ordered, key=lambda entry: entry[0]):
        alike = [examples[i] for *_, i in group]
        batches += [alike[low : low + size] for low in range(0, len(alike), size)]
    return [batches[i] for i in random.permutation(len(batches))]


def _headline(scores: dict[str, float]) -> float:
    log.debug("%s", scores)
    for names in ("las", "f1"), ("upos", "xpos", "feats", "tagging"):
        if found := [scores[name] for name in names if name in scores]:
            return mean(found)
    raise DataError("the development data has nothing that the model predicts")
