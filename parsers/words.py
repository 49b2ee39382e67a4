"""What the sentence BiLSTM reads: a vector for each word, from a table and from its spelling."""

from collections.abc import Sequence
from typing import Any

import _dynet as dy
import numpy as np

from dcnet.errors import SettingsError
from dcnet.nn.graph import Expression, State, from_rows, pick
from dcnet.nn.layers import Affine
from dcnet.nn.lstm import BiLstm, Packing
from dcnet.nn.parameters import Parameters
from dcnet.text.vocabulary import Pretrained, Vocabulary, distinct, key
from parsers.settings import TaggerSettings

_ENDS = 10  # characters read from each end of a longer word, which bounds the cost of a URL


def _table(params: Parameters, vocabulary: Vocabulary, size: int, limit: float = 0.1) -> Any:
    return params.table("table", params.uniform(limit, len(vocabulary), size))


class Spelling:
    """A character BiLSTM. A word is the last output of each direction."""

    def __init__(self, params: Parameters, settings: TaggerSettings, known: Vocabulary) -> None:
        # Faint characters would be drowned out at first, which a small treebank cannot afford.
        self.known, self.table = known, _table(params, known, settings.char_size, limit=1)
        self.lstm = BiLstm(params, [settings.char_size], settings.char_hidden)

    def __call__(self, forms: Sequence[str], per_sentence: bool) -> State:
        forms = [f if len(f) <= 2 * _ENDS else f[:_ENDS] + f[-_ENDS:] for f in forms]
        if per_sentence:
            (form,) = forms
            outputs = self.lstm.transduce([(self.table[n],) for n in self.known.numbers(form)])
            return outputs[-1][0], outputs[0][1]
        characters, rows = distinct("".join(forms))
        vectors = dy.lookup_batch(self.table, self.known.numbers(characters))
        packing = Packing(list(map(len, forms)))
        forward, backward = self.lstm.transduce_batch((vectors,), packing, rows)
        return pick(forward, packing.ends - 1), pick(backward, packing.starts)


class WordAndSpelling:
    """A learned vector, plus projections of the pretrained vector and of the spelling."""

    def __init__(
        self,
        params: Parameters,
        settings: TaggerSettings,
        known: Vocabulary,
        spelling: Spelling,
        pretrained: Pretrained,
    ) -> None:
        self.known, self.spelling, self.pretrained = known, spelling, pretrained
        self.dropout, size = settings.word_dropout, settings.word_size
        self.table = _table(params, known, size)
        inputs = [pretrained.size, settings.char_hidden, settings.char_hidden]
        self.project = Affine(params["project"], inputs, size, bias=False)

    def __call__(self, forms: Sequence[str], train: bool, per_sentence: bool) -> Expression:
        keys = list(map(key, forms))
        learned = dy.lookup_batch(self.table, self.known.numbers(keys))
        given = from_rows(self.pretrained.rows(keys))
        if train and self.dropout:  # so that the network learns to cope with unknown words
            learned, given = (dy.dropout_batch(x, self.dropout) for x in (learned, given))
        return self.project(given, *self.spelling(forms, per_sentence), onto=learned)


class WordOrSpelling:
    """The tutorial's choice, made as the graph is built: a vector if common, else the spelling."""

    def __init__(
        self, params: Parameters, settings: TaggerSettings, known: Vocabulary, spelling: Spelling
    ) -> None:
        if settings.word_size != 2 * settings.char_hidden:
            raise SettingsError("with words=fallback, word_size must be twice char_hidden")
        self.known, self.spelling = known, spelling
        self.table = _table(params, known, settings.word_size)

    def __call__(self, forms: Sequence[str], train: bool, per_sentence: bool) -> Expression:
        numbers = np.array(self.known.numbers(forms))
        common, rare = np.flatnonzero(numbers), np.flatnonzero(numbers == 0)
        parts = [dy.lookup_batch(self.table, numbers[common].tolist())] if len(common) else []
        if len(rare):
            spelt = self.spelling([forms[i] for i in rare.tolist()], per_sentence)
            parts.append(dy.concatenate(list(spelt)))
        return pick(dy.concatenate_to_batch(parts), np.concatenate([common, rare]).argsort())
