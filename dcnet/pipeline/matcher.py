"""The matcher: a label for each pair of texts."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from dcnet.errors import DataError
from dcnet.models.heads import MatcherHead
from dcnet.models.settings import MatcherSettings
from dcnet.models.traversal import root_nodes
from dcnet.nn.graph import Array
from dcnet.pipeline.examples import Example
from dcnet.pipeline.predictions import Pair, Prediction
from dcnet.pipeline.streaming import batches
from dcnet.pipeline.tree_maker import TEXT_WORDS, size_of
from dcnet.pipeline.tree_model import TreeModel, flat
from dcnet.text.trees import is_tree


class Matcher(TreeModel):
    """One encoder for both texts of a pair, and an MLP that compares them."""

    kind = "matcher"
    settings_class = MatcherSettings
    texts = 2

    def __init__(self, *parts: Any) -> None:
        super().__init__(*parts)
        self.head = MatcherHead(self.params, self.settings, self.encoder.size, len(self.labels))

    def match(
        self,
        pairs: Iterable[Sequence[Any]],
        *,
        batch_size: int | None = None,
        per_sentence: bool = False,
    ) -> Iterator[Prediction]:
        """Yield a prediction for each pair of texts, lists of words or trees, in order."""
        for batch in batches(map(_checked, pairs), size_of, TEXT_WORDS, batch_size):
            trees = list(zip(*map(self.make_trees, zip(*batch))))
            examples = [pair for pair in trees if all(pair)]
            rows = iter(self._answer(examples, per_sentence)[0].tolist())
            for given, pair in zip(batch, trees):
                texts = Pair(*(Prediction(*side).text for side in zip(given, pair)))
                yield Prediction(texts, None, self.labels, next(rows) if all(pair) else ())

    def _targets(self, batch: Sequence[Example]) -> tuple[Array, list[int]]:
        return root_nodes(flat(batch)), [self.numbers[first.label or ""] for first, _ in batch]


def _checked(pair: Sequence[Any]) -> Sequence[Any]:
    if not isinstance(pair, tuple | list) or is_tree(pair) or len(pair) != 2:
        raise DataError(f"expected a pair of texts or trees, found {pair!r:.60}")
    return tuple(pair)
