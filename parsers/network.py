"""One encoder under the tagger and the parsers, from words to tags and actions."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain
from typing import Any, NamedTuple

import _dynet as dy
import numpy as np

from dcnet.models.heads import cross_entropy
from dcnet.nn.graph import Expression
from dcnet.nn.parameters import Parameters
from dcnet.text.vocabulary import Pretrained, Vocabulary, key
from parsers import beam, constituents, dependencies, greedy
from parsers.encoder import Encoded, Lexicon, SentenceEncoder
from parsers.lockstep import Lockstep
from parsers.machine import Machine
from parsers.settings import TaggerSettings
from parsers.tagger import TagNetwork
from parsers.transitions import Action

COLUMNS = ("upos", "xpos", "feats")
SYSTEMS = {"dependencies": dependencies, "constituents": constituents}


class Annotated(NamedTuple):
    """A sentence with any of its layers: tags for each of `COLUMNS`, actions for `SYSTEMS`."""

    forms: Sequence[str]
    layers: dict[str, Sequence[Any]]


def inventories(examples: Sequence[Annotated], settings: TaggerSettings) -> dict[str, Any]:
    """The words, characters, tags and actions of a network for these examples."""
    forms = [form for example in examples for form in example.forms]
    seen: dict[str, Counter[Any]] = {}
    for example in examples:
        for name, values in example.layers.items():
            seen.setdefault(name, Counter()).update(values)
    for name in SYSTEMS.keys() & seen:
        if len({action.move for action in seen[name]}) < 2:  # every sentence has one word
            seen[name].update(SYSTEMS[name].BASIC)
    words = map(key, forms) if settings.words == "both" else forms
    return {
        "words": Vocabulary.count(words, settings.min_count).entries,
        "characters": Vocabulary.count("".join(forms), 2).entries,
        "tags": {name: sorted(seen[name]) for name in COLUMNS if name in seen},
        "actions": {name: sorted(seen[name]) for name in SYSTEMS if name in seen},
    }


class SyntaxNetwork:
    """The network for the `inventories` in `about`."""

    def __init__(
        self, params: Parameters, settings: Any, about: dict[str, Any], pretrained: Pretrained
    ) -> None:
        self.settings = settings
        vocabularies = Vocabulary(about["words"]), Vocabulary(about["characters"])
        self.encoder = SentenceEncoder(params["encoder"], settings, *vocabularies, pretrained)
        columns = {name: len(tags) for name, tags in about["tags"].items()}
        self.tagger = TagNetwork(params["tagger"], settings, columns)
        self.choices: dict[str, list[Any]] = dict(about["tags"])  # of each layer
        self.machines = {}
        for name, stored in about["actions"].items():
            self.choices[name] = actions = [Action(move, tuple(labels)) for move, labels in stored]
            self.machines[name] = Machine(params[name], settings, actions, SYSTEMS[name].anchors)
        self._numbers = {
            name: {choice: number for number, choice in enumerate(choices)}
            for name, choices in self.choices.items()
        }

    def loss(self, batch: Sequence[Annotated]) -> Expression:
        """The summed loss of sentences that all have the same layers."""
        sentences, per_sentence = [example.forms for example in batch], self.settings.per_sentence
        encoded = self.encoder(sentences, train=True, per_sentence=per_sentence)
        tags, losses = {}, []
        for name in batch[0].layers:
            gold = [[self._numbers[name][one] for one in example.layers[name]] for example in batch]
            if name in self.machines:
                losses += self._parser_losses(self.machines[name], encoded, gold)
            else:
                tags[name] = np.fromiter(chain.from_iterable(gold), np.intp)
        return dy.esum([*losses, self.tagger.loss(encoded, tags)] if tags else losses)

    def predict(
        self,
        sentences: Sequence[Sequence[str]],
        layers: Collection[str],
        width: int = 1,
        per_sentence: bool = False,
        lexicon: Lexicon | None = None,
    ) -> list[dict[str, list[Any]]]:
        """For each sentence, the tags or actions of each of `layers`; no other is computed."""
        encoded = self.encoder(sentences, train=False, per_sentence=per_sentence, lexicon=lexicon)
        spans = list(map(slice, encoded.packing.starts.tolist(), encoded.packing.ends.tolist()))
        numbers = {}
        if columns := [name for name in layers if name not in self.machines]:
            for name, tags in self.tagger.predict(encoded, columns).items():
                numbers[name] = list(map(tags.tolist().__getitem__, spans))
        for name in layers:
            if name in self.machines:
                numbers[name] = self._decode(self.machines[name], encoded, width)
        choose = {name: self.choices[name].__getitem__ for name in numbers}
        return [
            {name: list(map(choose[name], own[i])) for name, own in numbers.items()}
            for i in range(len(sentences))
        ]

    def _parser_losses(
        self, machine: Machine, encoded: Encoded, gold: list[list[int]]
    ) -> list[Expression]:
        if self.settings.per_sentence:
            _, scores = machine.run(encoded.words, gold[0])
            losses = [cross_entropy(dy.concatenate_to_batch(scores), gold[0])]
        else:
            losses = [greedy.local_loss(Lockstep(machine, encoded, train=True), gold)]
        if self.settings.beam > 1:
            # Early update alone sees little of each sentence at first, so the local loss stays.
            run = Lockstep(machine, encoded, train=False)
            losses.append(beam.global_loss(run, gold, self.settings.beam))
        return losses

    def _decode(self, machine: Machine, encoded: Encoded, width: int) -> list[list[int]]:
        if len(encoded.packing.ends) == width == 1:  # lock step would only add bookkeeping
            return [machine.run(encoded.words)[0]]
        run = Lockstep(machine, encoded, train=False)
        if width == 1:
            return greedy.decode(run)
        return beam.decode(run, width, normalise=self.settings.beam == 1)
