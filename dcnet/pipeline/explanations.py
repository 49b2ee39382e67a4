"""`dcnet.explain`: what a model makes of each phrase of one text or pair (the paper's Figure 5)."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from dcnet.errors import DataError
from dcnet.nn.graph import Array
from dcnet.pipeline.predictions import Phrase, Prediction
from dcnet.pipeline.probe import check_neuron, is_dynamic, no_neurons, tree_model, z_of
from dcnet.text.trees import Tree
from dcnet.views.colours import Heat, Scale
from dcnet.views.drawing import captioned, heat_pictures
from dcnet.views.pages import explorer
from dcnet.views.svg import Picture, legend
from dcnet.views.terminal import draw_phrases, harmless, shortened

_NOTED_LABELS = 5  # the likeliest, whose probabilities a page gives for each phrase


@dataclass(frozen=True, repr=False, eq=False)
class Explanation:
    """A prediction and the binary trees behind it: one for a classifier, and two for a matcher.

    Nodes count in post-order through the trees laid end to end, and neurons from 0.
    """

    prediction: Prediction
    trees: tuple[Tree, ...]
    z: Array | None  # (nodes, z), with NaN where a node has none; None without a meta network
    cell: str

    @property
    def tree(self) -> Tree:
        """A classifier's tree, or the first of a matcher's."""
        return self.trees[0]

    @cached_property
    def phrases(self) -> list[Phrase]:
        """A classifier's prediction at each node. A matcher makes none."""
        return self.prediction.phrases

    def picture(self, neuron: int | None = None) -> Picture:
        """The trees, coloured by each phrase's prediction or by one neuron of `z`."""
        heat = self._heat(neuron)
        pictures = heat_pictures(self._labelled(neuron is None and self._many_labels), heat)
        return captioned(self._title, [*pictures, legend(heat.scale)] if heat else pictures)

    def html(self, neuron: int | None = None) -> str:
        """A self-contained page on which the reader picks the neuron; it opens on `neuron`."""
        choices = [None, *range(0 if self.z is None else self.z.shape[1])]
        heats = [heat for heat in map(self._heat, choices) if heat]
        trees, notes = self._labelled(self._many_labels), list(map(_note, self.phrases))
        return explorer(self._title, trees, heats, notes, self._heat(neuron))

    def text(self, neuron: int | None = None, *, colour: bool = False) -> str:
        """The drawing for a terminal, with ANSI colours if asked."""
        heat = self._heat(neuron)
        heading = self._verdict + (f"; numbers: {heat.scale.title}" if heat else "")
        return f"{harmless(heading)}\n{draw_phrases(self._labelled(True), heat, colour)}"

    def _repr_svg_(self) -> str:
        return self.picture().svg

    def __repr__(self) -> str:
        return self.text()

    @property
    def _title(self) -> str:
        """The texts as they were typed, which their tokens may not show, and the label."""
        texts = (text.split() for text in self.prediction.texts)
        return " / ".join(shortened(own, 0, len(own), 50) for own in texts) + f" → {self._verdict}"

    @property
    def _verdict(self) -> str:
        return f"{self.prediction.label} ({max(self.prediction.probabilities.values()):.2f})"

    @property
    def _many_labels(self) -> bool:
        """Of two labels, one probability says everything."""
        return len(self.prediction.probabilities) > 2

    def _labelled(self, predicted: bool) -> list[Tree]:
        """The trees with their predicted labels or with none, and never with given ones."""
        if predicted and self.phrases:
            return [replace(self.tree, labels=tuple(phrase.label for phrase in self.phrases))]
        return [tree.with_label(None) for tree in self.trees]

    def _heat(self, neuron: int | None) -> Heat | None:
        if neuron is not None:
            if self.z is None:
                raise no_neurons(self.cell)
            check_neuron(neuron, self.z.shape[1])
            values = self.z[:, neuron].tolist()
            # With three decimals at most, every neuron's numbers fit the same boxes.
            return Heat(values, Scale.around_zero([*values, 0.01], f"neuron {neuron}"))
        if not self.phrases:
            return None
        label = (
            self.phrases[-1].label if self._many_labels else [*self.prediction.probabilities][-1]
        )
        values = [phrase.probabilities[label] for phrase in self.phrases]
        return Heat(values, Scale(0, 1, f"probability of {label}"))


def explain(model: Any, item: Any) -> Explanation:
    """Explain a classifier's label for a text, list of words or tree, or a matcher's for a pair."""
    model = tree_model(model)
    prediction = next(model.match([item]) if model.texts == 2 else model.classify([item]))
    if prediction.label is None:
        raise DataError("a text without words cannot be explained")
    trees = tuple(model.trees_of(item)) if model.texts == 2 else (prediction.tree,)
    z = z_of(model, trees) if is_dynamic(model) else None
    return Explanation(prediction, trees, z, model.settings.cell)


def _note(phrase: Phrase) -> str:
    likeliest = sorted(phrase.probabilities.items(), key=lambda pair: -pair[1])[:_NOTED_LABELS]
    return ", ".join(f"{label} {probability:.2f}" for label, probability in likeliest)
