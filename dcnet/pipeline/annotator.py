"""The tagger and the parser, from raw text or words to annotated sentences."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from copy import copy
from functools import cache, cached_property, partial
from typing import Any

from dcnet.errors import ModelError, SettingsError
from dcnet.nn.graph import new_graph
from dcnet.pipeline.model import Model
from dcnet.pipeline.streaming import batches
from dcnet.pipeline.tree_maker import as_items, as_tokens
from dcnet.text.lemmas import Lemmatizer
from dcnet.text.limits import MAX_BEAM
from dcnet.text.sentences import Sentence
from dcnet.text.tokenizer import Tokenizer
from dcnet.text.trees import Tree, as_tree, is_tree
from parsers import constituents, dependencies
from parsers.network import COLUMNS, SyntaxNetwork
from parsers.settings import ParserSettings, TaggerSettings

# A text; or any number of texts, lists of words, sentences and trees.
Text = str | Iterable[Any]

TAGS = (*COLUMNS, "lemmas")
CHUNK_WORDS = 40_000  # taken from the input at a time and sorted by length
GRAPH_WORDS = 2_500  # to a graph, which needs about 80 kB for each


class Tagger(Model):
    """Splits text into sentences and words, and gives each word its tags and lemma."""

    kind = "tagger"
    settings_class = TaggerSettings

    def __init__(self, *parts: Any) -> None:
        super().__init__(*parts)
        self.network = SyntaxNetwork(self.params, self.settings, self.about, self.pretrained)
        self.layers = [*self.network.choices, *["lemmas"] * bool(self.about["lemmatizer"])]

    @cached_property
    def tokenizer(self) -> Tokenizer:
        """`tokenizer.sentences(pieces)` splits a stream of any length."""
        return Tokenizer.from_json(self.about["tokenizer"])

    @cached_property
    def _lemmatizer(self) -> Lemmatizer:
        return Lemmatizer.from_json(self.about["lemmatizer"])

    def tag(self, text: Text, **options: Any) -> Iterator[Sentence]:
        """Yield each sentence with the tags and lemmas that the model has; see `annotate`."""
        return self.annotate(text, TAGS, **options)

    def annotate(
        self,
        text: Text,
        layers: Collection[str],
        *,
        beam: int = 1,
        batch_size: int | None = None,
        per_sentence: bool = False,
    ) -> Iterator[Sentence]:
        """Yield each sentence, in order, with those of `layers` that are among `self.layers`.

        A string is split into sentences. A list of words, a `Sentence` or a tree is one sentence
        as it stands; what a `Sentence` holds in other layers is kept.
        """
        if not 1 <= beam <= MAX_BEAM:
            raise SettingsError(f"beam must be from 1 to {MAX_BEAM}, not {beam}")
        wanted = {*layers, *COLUMNS} if "lemmas" in layers else {*layers}
        if "constituents" in layers:
            wanted.add("xpos")
        own = [name for name in self.layers if name in wanted]
        for chunk in batches(self._sentences(text), len, CHUNK_WORDS, batch_size):
            yield from self._annotate(chunk, own, beam, per_sentence)

    def evaluate(self, gold: Any, **options: Any) -> dict[str, Any]:
        """Scores on CoNLL-U, trees or a column file; the options are those of `evaluate_syntax`."""
        from dcnet.pipeline.syntax_scores import evaluate_syntax

        return evaluate_syntax(self, gold, **options)

    def _sentences(self, text: Text) -> Iterator[Sentence]:
        """Sentences of our own, which can be filled in."""
        for item in as_items(text):
            if isinstance(item, str):
                yield from self.tokenizer.sentences(item)
            elif isinstance(item, Sentence):
                yield copy(item)
            else:
                forms = as_tokens(as_tree(item).words if is_tree(item) else item)
                yield Sentence(forms, " ".join(forms))

    def _annotate(
        self, chunk: list[Sentence], layers: Sequence[str], beam: int, per_sentence: bool
    ) -> list[Sentence]:
        spoken = sorted(filter(len, chunk), key=len)
        predicted = [name for name in layers if name != "lemmas"]
        graphs = list(batches(spoken, len, 1 if per_sentence else GRAPH_WORDS // beam**0.75))
        lexicon = None
        if len(graphs) > 1 and not per_sentence:
            lexicon = self.network.encoder.lexicon(sentence.forms for sentence in spoken)
        for batch in graphs:
            with new_graph():
                forms = [sentence.forms for sentence in batch]
                answers = self.network.predict(forms, predicted, beam, per_sentence, lexicon)
            for sentence, answer in zip(batch, answers):
                self._fill(sentence, answer, "lemmas" in layers)
        if "constituents" in self.layers and "constituents" not in layers:
            self._defer_trees(spoken, beam, per_sentence)
        return chunk

    def _fill(self, sentence: Sentence, answer: dict[str, list[Any]], lemmas: bool) -> None:
        for name, values in answer.items():
            if name == "dependencies":
                arcs = dependencies.build(values, len(sentence), self.about["root"])
                sentence.heads, sentence.deprels = arcs
            elif name == "constituents":
                tags = answer.get("xpos") or [None] * len(sentence)
                sentence.make_tree = partial(constituents.build, values, sentence.forms, tags)
            else:
                setattr(sentence, name, values)
        if lemmas:
            upos = answer.get("upos") or ["_"] * len(sentence)
            others = answer.get("xpos"), answer.get("feats")
            sentence.lemmas = self._lemmatizer.lemmas(sentence.forms, upos, *others)

    def _defer_trees(self, sentences: list[Sentence], beam: int, per_sentence: bool) -> None:
        """The first use of any `sentence.tree` parses all of these together."""
        forms = [sentence.forms for sentence in sentences]

        @cache
        def parsed() -> list[Sentence]:
            bare = map(Sentence, forms)
            return list(self.annotate(bare, ["constituents"], beam=beam, per_sentence=per_sentence))

        def tree_of(number: int) -> Any:
            return parsed()[number].tree

        for number, sentence in enumerate(sentences):
            sentence.make_tree = partial(tree_of, number)

    def _summary(self) -> dict[str, Any]:
        return {"layers": self.layers}


class Parser(Tagger):
    """A tagger that also makes dependency trees, constituency trees, or both."""

    kind = "parser"
    settings_class = ParserSettings

    def parse(self, text: Text, **options: Any) -> Iterator[Sentence]:
        """Yield each sentence with tags, lemmas and dependencies; see `annotate`.

        `sentence.tree` has the constituents, and costs nothing unless it is used.
        """
        return self.annotate(text, (*TAGS, "dependencies"), **options)

    def trees(self, text: Text, **options: Any) -> Iterator[Tree]:
        """Yield each sentence's constituency tree, and compute nothing else."""
        if "constituents" not in self.layers:
            raise ModelError("this parser was trained on dependencies alone, so it makes no trees")
        sentences = self.annotate(text, ["constituents"], **options)
        return filter(None, (sentence.tree for sentence in sentences))
