"""The BiLSTM that tagger and parsers share: each word in the context of its sentence."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import _dynet as dy

from dcnet.nn.graph import State
from dcnet.nn.layers import dropout
from dcnet.nn.lstm import BiLstm, Packing
from dcnet.nn.parameters import Parameters
from dcnet.text.vocabulary import Pretrained, Vocabulary, distinct
from parsers.settings import TaggerSettings
from parsers.words import Spelling, WordAndSpelling, WordOrSpelling


class Encoded(NamedTuple):
    """The forward and backward outputs at every word of some sentences, laid end to end."""

    words: State
    packing: Packing


class SentenceEncoder:
    """Word vectors under `settings.layers` BiLSTMs."""

    def __init__(
        self,
        params: Parameters,
        settings: TaggerSettings,
        words: Vocabulary,
        characters: Vocabulary,
        pretrained: Pretrained,
    ) -> None:
        spelling = Spelling(params["spelling"], settings, characters)
        self.words = (
            WordAndSpelling(params["words"], settings, words, spelling, pretrained)
            if settings.words == "both"
            else WordOrSpelling(params["words"], settings, words, spelling)
        )
        self.sizes, self.dropout = [settings.hidden] * 2, settings.dropout
        self.layers = [
            BiLstm(params[f"layer{i}"], self.sizes if i else [settings.word_size], settings.hidden)
            for i in range(settings.layers)
        ]

    def __call__(
        self, sentences: Sequence[Sequence[str]], *, train: bool, per_sentence: bool
    ) -> Encoded:
        def dropped(state: State) -> State:
            return tuple(dropout(part, self.dropout, train) for part in state)

        packing = Packing(list(map(len, sentences)))
        if per_sentence:
            (sentence,) = sentences
            xs = [dropped((self.words([form], train, True),)) for form in sentence]
            for layer in self.layers:
                xs = list(map(dropped, layer.transduce(xs)))
            return Encoded(tuple(dy.concatenate_to_batch(list(side)) for side in zip(*xs)), packing)
        forms, rows = distinct(list(chain.from_iterable(sentences)))
        x = dropped((self.words(forms, train, False),))  # a word that repeats is read once
        for layer in self.layers:
            x = dropped(
                layer.transduce_batch(x, packing, rows if layer is self.layers[0] else None)
            )
        return Encoded(x, packing)
