"""Tree-structured neural networks on DyNet: tag, parse and classify text, or train your own.

    >>> import dcnet
    >>> next(dcnet.load("en-sentiment").classify("A warm and clever film.")).label
    'positive'

Names are imported when first used, so `import dcnet` is quick and does not start DyNet.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dcnet.errors import (
        DataError as DataError,
        DcnetError as DcnetError,
        ModelError as ModelError,
        SettingsError as SettingsError,
        TrainingError as TrainingError,
        WorkerError as WorkerError,
    )
    from dcnet.models.cells import Cell as Cell, Sizes as Sizes
    from dcnet.models.settings import (
        ClassifierSettings as ClassifierSettings,
        MatcherSettings as MatcherSettings,
    )
    from dcnet.nn.graph import new_graph as new_graph
    from dcnet.nn.layers import Affine as Affine, Gates as Gates, gated as gated
    from dcnet.nn.lstm import Lstm as Lstm
    from dcnet.nn.parameters import Parameters as Parameters
    from dcnet.pipeline.annotator import Parser as Parser, Tagger as Tagger
    from dcnet.pipeline.classifier import Classifier as Classifier
    from dcnet.pipeline.excitations import neurons as neurons
    from dcnet.pipeline.explanations import Explanation as Explanation, explain as explain
    from dcnet.pipeline.loading import evaluate as evaluate, info as info, load as load
    from dcnet.pipeline.matcher import Matcher as Matcher
    from dcnet.pipeline.predictions import Phrase as Phrase, Prediction as Prediction
    from dcnet.pipeline.stepping import steps as steps
    from dcnet.pipeline.train_labels import (
        train_classifier as train_classifier,
        train_matcher as train_matcher,
    )
    from dcnet.pipeline.train_syntax import (
        train_parser as train_parser,
        train_tagger as train_tagger,
    )
    from dcnet.text.brackets import read_trees as read_trees
    from dcnet.text.conllu import read_conllu as read_conllu
    from dcnet.text.sentences import Sentence as Sentence, Word as Word
    from dcnet.text.trees import Tree as Tree
    from dcnet.text.vectors import read_vectors as read_vectors
    from dcnet.views.drawing import draw as draw
    from dcnet.views.svg import Picture as Picture
    from parsers.settings import ParserSettings as ParserSettings, TaggerSettings as TaggerSettings
    from parsers.stack import StackRNN as StackRNN

__version__ = "0.1.0"

_HOMES = {
    "dcnet.errors": "DataError DcnetError ModelError SettingsError TrainingError WorkerError",
    "dcnet.models.cells": "Cell Sizes",
    "dcnet.models.settings": "ClassifierSettings MatcherSettings",
    "dcnet.nn.graph": "new_graph",
    "dcnet.nn.layers": "Affine Gates gated",
    "dcnet.nn.lstm": "Lstm",
    "dcnet.nn.parameters": "Parameters",
    "dcnet.pipeline.annotator": "Parser Tagger",
    "dcnet.pipeline.classifier": "Classifier",
    "dcnet.pipeline.excitations": "neurons",
    "dcnet.pipeline.explanations": "Explanation explain",
    "dcnet.pipeline.loading": "evaluate info load",
    "dcnet.pipeline.matcher": "Matcher",
    "dcnet.pipeline.predictions": "Phrase Prediction",
    "dcnet.pipeline.stepping": "steps",
    "dcnet.pipeline.train_labels": "train_classifier train_matcher",
    "dcnet.pipeline.train_syntax": "train_parser train_tagger",
    "dcnet.text.brackets": "read_trees",
    "dcnet.text.conllu": "read_conllu",
    "dcnet.text.sentences": "Sentence Word",
    "dcnet.text.trees": "Tree",
    "dcnet.text.vectors": "read_vectors",
    "dcnet.views.drawing": "draw",
    "dcnet.views.svg": "Picture",
    "parsers.settings": "ParserSettings TaggerSettings",
    "parsers.stack": "StackRNN",
}
_MODULES = {name: module for module, names in _HOMES.items() for name in names.split()}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'dcnet' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return __all__
