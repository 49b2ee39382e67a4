"""The BiLSTM that tagger and parsers share: each word in the context of its sentence."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import _dynet as dy
import numpy as np

from dcnet.nn.graph import Array, State, from_rows, new_graph, to_rows
from dcnet.nn.layers import dropout
from dcnet.nn.lstm import BiLstm, Packing
from dcnet.nn.parameters import Parameters
from dcnet.text.vocabulary import Pretrained, Vocabulary, distinct
from parsers.settings import TaggerSettings
from parsers.words import Spelling, WordAndSpelling, WordOrSpelling

_GRAPH_FORMS = 250  # of one length, mostly, and few enough to stay in the cache


class Encoded(NamedTuple):
    """The forward and backward outputs at every word of some sentences, laid end to end."""

    words: State
    packing: Packing


class Lexicon(NamedTuple):
    """Word vectors as plain numbers, which outlive the graph that made them."""

    forms: Vocabulary
    vectors: Array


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

    def lexicon(self, sentences: Iterable[Sequence[str]]) -> Lexicon:
        """Read each different word once, ahead of the many graphs that will need it."""
        forms = sorted(dict.fromkeys(chain.from_iterable(sentences)), key=len)
        blocks = []
        for low in range(0, len(forms), _GRAPH_FORMS):
            with new_graph():
                blocks.append(to_rows(self.words(forms[low : low + _GRAPH_FORMS], False, False)))
        return Lexicon(Vocabulary(forms), np.concatenate([blocks[0][:1], *blocks]))  # from row 1

    def __call__(
        self,
        sentences: Sequence[Sequence[str]],
        *,
        train: bool,
        per_sentence: bool,
        lexicon: Lexicon | None = None,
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
        forms, rows = distinct(list(chain.from_iterable(sentences)))  # a repeat is read once
        if lexicon:
            x: State = (from_rows(lexicon.vectors[lexicon.forms.numbers(forms)]),)
        else:
            x = dropped((self.words(forms, train, False),))
        for layer in self.layers:
            x = dropped(
                layer.transduce_batch(x, packing, rows if layer is self.layers[0] else None)
            )
        return Encoded(x, packing)
