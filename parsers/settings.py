"""The settings of taggers and parsers, and the recipes that name sets of them."""

from dataclasses import dataclass
from typing import Any

from dcnet.nn.settings import TrainingSettings, changed, setting

LOSSES = ("softmax", "perceptron", "margin", "crf")


@dataclass(frozen=True)
class TaggerSettings(TrainingSettings):
    """A tagger's settings. The defaults are the recipe `tuned`."""

    epochs: int = changed("epochs", 20)
    optimizer: str = changed("optimizer", "adam")
    decay: float = changed("decay", 0.05)
    dropout: float = changed("dropout", 0.25)
    loss: str = setting("softmax", "The loss of the first tag column.", choices=LOSSES)
    words: str = setting(
        "both",
        "Read every word by vector and characters, or only rare words by characters.",
        choices=("both", "fallback"),
    )
    word_size: int = setting(96, "The size of what the first BiLSTM reads.", least=1)
    word_dropout: float = setting(0.15, "The share of word vectors dropped whole.", below=1)
    min_count: int = setting(2, "Words seen at least this often learn a vector.", least=1)
    max_vectors: int = setting(
        100_000, "Keep this many of a vector file's first words, besides the training words."
    )
    char_size: int = setting(32, "The size of a character's vector.", least=1)
    char_hidden: int = setting(36, "The size of each character LSTM.", least=1)
    hidden: int = setting(120, "The size of each sentence LSTM.", least=1)
    layers: int = setting(2, "The number of BiLSTM layers.", least=1)
    mlp: int = setting(120, "The size of the hidden layer under each decision.", least=1)


@dataclass(frozen=True)
class ParserSettings(TaggerSettings):
    """A parser's settings; a parser is a tagger too."""

    cell: str = setting("tanh", "How a reduction composes: tanh, none, or the name of any cell.")
    stack: int = setting(60, "The size of the stack LSTM and of a subtree's vector.", least=1)
    history: int = setting(24, "The size of the LSTM over past actions.", least=1)
    beam: int = setting(1, "Above 1, add global training with early update.", least=1)


RECIPES: dict[str, dict[str, Any]] = {
    "tuned": {},
    "tutorial": {
        "words": "fallback",
        "rate": 0.002,
        "min_count": 6,
        "word_size": 128,
        "char_size": 20,
        "char_hidden": 64,
        "hidden": 50,
        "layers": 1,
        "mlp": 32,
        "dropout": 0.0,
        "word_dropout": 0.0,
        "decay": 0.0,
    },
}
