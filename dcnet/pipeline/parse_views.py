"""The formats `svg`, `html` and `steps` of `dcnet parse`."""

from collections.abc import Sequence
from typing import Any

from dcnet.pipeline.stepping import steps_of
from dcnet.text.sentences import Sentence
from dcnet.views.drawing import captioned, draw
from dcnet.views.pages import figure, page
from dcnet.views.svg import Picture, stack
from dcnet.views.terminal import harmless


def view(
    model: Any, sentences: Sequence[Sentence], format: str, layer: str | None, **options: Any
) -> str:
    """One document for all the sentences, or a table of steps for each.

    Without a `layer`, pictures show each kind of tree that the model has, and steps the first.
    """
    layers = (
        [layer] if layer else [n for n in ("dependencies", "constituents") if n in model.layers]
    )
    spoken = [Sentence(given.forms, given.text) for given in sentences if len(given)]
    texts = [" ".join(sentence.text.split() or sentence.forms) for sentence in spoken]
    if format == "steps":
        parses = steps_of(model, [sentence.forms for sentence in spoken], layers[0], **options)
        return "".join(f"{harmless(text)}\n{steps}\n\n" for text, steps in zip(texts, parses))
    parsed = model.annotate(spoken, ["upos", "xpos", *layers], **options)
    pictures = [_picture(sentence, layers) for sentence in parsed]
    if format == "html":
        return page("dcnet parse", "".join(map(figure, pictures, texts)))
    return stack(captioned(text, [picture]) for text, picture in zip(texts, pictures)).svg


def _picture(sentence: Sentence, layers: Sequence[str]) -> Picture:
    return stack(draw(sentence if name == "dependencies" else sentence.tree) for name in layers)
