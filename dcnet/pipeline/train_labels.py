"""Training classifiers and matchers."""

from collections.abc import Mapping
from functools import partial
from typing import Any, TypeVar

import numpy as np

from dcnet.errors import DataError, ModelError
from dcnet.models.settings import recipe_for
from dcnet.nn.modelfile import decode_model, model_bytes
from dcnet.nn.parameters import Parameters
from dcnet.nn.training import shuffled
from dcnet.pipeline import examples
from dcnet.pipeline.classifier import Classifier
from dcnet.pipeline.examples import Data
from dcnet.pipeline.inputs import Reading
from dcnet.pipeline.joint import JOINT
from dcnet.pipeline.loading import locate
from dcnet.pipeline.matcher import Matcher
from dcnet.pipeline.model import check_run
from dcnet.pipeline.pretrained import VectorSource, choose_vectors
from dcnet.pipeline.tree_maker import TreeMaker, size_of
from dcnet.pipeline.tree_model import TreeModel
from dcnet.text.files import Source, parts_of
from dcnet.text.vocabulary import Vocabulary, key

M = TypeVar("M", bound=TreeModel)


def train_classifier(train: Data, dev: Data | None = None, **options: Any) -> Classifier:
    """Train on labelled trees or `(text, label)` rows, in a file or in memory.

    The options are those of `train_tree_model`, and the fields of `ClassifierSettings`.
    """
    return train_tree_model(Classifier, train, dev, **options)


def train_matcher(train: Data, dev: Data | None = None, **options: Any) -> Matcher:
    """Train on `(a, b, label)` rows of texts or trees, in a file or in memory.

    The options are those of `train_tree_model`, and the fields of `MatcherSettings`.
    """
    return train_tree_model(Matcher, train, dev, **options)


def train_tree_model(
    kind: type[M],
    train: Data,
    dev: Data | None,
    *,
    output: Source | None = None,
    resume: bool = False,
    recipe: str = "tuned",
    vectors: VectorSource = "en",
    parser: Source | None = "en",
    joint: bool = False,
    label_map: Mapping[str, str] | None = None,
    input: str | None = None,
    text_columns: tuple[str, ...] = (),
    label_column: str | None = None,
    encoding: str = "utf-8",
    **changes: Any,
) -> M:
    """Train, and return the model of the epoch with the best development accuracy.

    Without `dev`, a tenth of `train` is held out. Each best epoch is written to `output`, and
    `resume` goes on from the checkpoint beside it. The model carries a copy of `parser`, with
    which it makes trees of raw text; with None it takes trees alone. A `joint` model learns
    to make its own trees, like the given ones or the parser's, and keeps only the tokenizer.
    """
    settings: Any = kind.settings_class.of(changes)
    settings = kind.settings_class.of(recipe_for(settings.cell, recipe), changes)
    kind = JOINT[kind] if joint else kind
    kind.encoder_class(settings.cell)
    train, dev = parts_of(train), parts_of(dev)
    check_run(output, [*train, *dev, vectors, parser], resume)
    attachments = {"attached/parser": _parser_bytes(parser)} if parser else {}
    make_trees = TreeMaker(attachments.get("attached/parser"))
    read = partial(
        examples.read_examples,
        texts=kind.texts,
        reading=Reading(input, text_columns, label_column, encoding),
        make_trees=make_trees,
        label_map=label_map or {},
    )
    training = read(train)
    name, labels = examples.name_of_data(train), examples.label_set(training)
    if len(labels) < 2:
        raise DataError(f"{name}: there is one label, {labels[0]!r}; training needs two or more")
    training = examples.respell(training, labels, name)
    if not dev:
        training, development = examples.hold_out(training, settings.seed)
    else:
        development = examples.respell(read(dev), labels, examples.name_of_data(dev))

    keys = [key(word) for example in training for tree in example for word in tree.words]
    pretrained = choose_vectors(
        vectors, keys, settings.max_vectors, settings.vector_size, settings.vector_length
    )
    about: dict[str, Any] = {
        "labels": labels,
        "label_map": examples.as_label_map(label_map),
        "words": Vocabulary.count(keys, settings.min_count).entries,
        "parser": None,
    }
    if joint:
        about |= {"joint": True, "tokenizer": parser and make_trees.parser.about["tokenizer"]}
    model = kind(settings, about, pretrained, Parameters(settings.seed, settings.initial))
    if not joint:
        model.attachments, model.make_trees = attachments, make_trees
    model.fit(
        ((t.words, t.labels, t.arities) for example in training + development for t in example),
        partial(shuffled, training, settings.batch_size, lengths=list(map(size_of, training))),
        model.loss,
        lambda: model.score(development, settings.per_sentence)["accuracy"],
        output,
        resume,
    )
    model.dev_scores = model.score(development)
    return model


def _parser_bytes(parser: Source) -> Any:
    data = model_bytes(locate(parser))
    if "constituents" not in decode_model(data, str(parser)).about.get("actions", ()):
        raise ModelError(f"{parser}: this model makes no constituency trees")
    return np.frombuffer(data, np.uint8)
