"""`dcnet.draw`: a picture of a tree or a sentence."""

from collections.abc import Iterable, Sequence
from typing import Any

from dcnet.errors import DataError
from dcnet.text.sentences import Sentence
from dcnet.text.trees import Tree, as_tree, is_tree
from dcnet.views.arc_picture import arc_picture
from dcnet.views.colours import Heat, Scale
from dcnet.views.svg import Picture, legend, paragraph, stack
from dcnet.views.tree_picture import tree_picture


def draw(
    tree_or_sentence: Any, values: Iterable[float] | None = None, *, caption: str = ""
) -> Picture:
    """A `Tree` or `nltk.Tree` with its labels, or a `Sentence` with its arcs and tags.

    `values` colours a tree: a number for each node in post-order, or NaN. Zero is white.
    """
    if isinstance(tree_or_sentence, Sentence):
        if values is not None:
            raise DataError("values colour the nodes of a tree; draw `sentence.tree` with them")
        return captioned(caption, [arc_picture(tree_or_sentence)])
    if not is_tree(tree_or_sentence):
        raise DataError(f"expected a tree or a Sentence, found {tree_or_sentence!r:.60}")
    tree = as_tree(tree_or_sentence)
    if values is None:
        return captioned(caption, [tree_picture(tree)])
    numbers = list(map(float, values))
    if len(numbers) != len(tree.arities):
        raise DataError(f"the tree has {len(tree.arities)} nodes, but {len(numbers)} values came")
    heat = Heat(numbers, Scale.around_zero(numbers))
    return captioned(caption, [tree_picture(tree, heat), legend(heat.scale)])


def captioned(caption: str, pictures: Sequence[Picture]) -> Picture:
    """The pictures one below another, under a caption."""
    width = max((picture.width for picture in pictures), default=0)
    return stack([paragraph(caption, width), *pictures])


def heat_pictures(trees: Sequence[Tree], heat: Heat | None) -> list[Picture]:
    """A picture of each tree, with values that count through the trees laid end to end."""
    pictures, first = [], 0
    for tree in trees:
        last = first + len(tree.arities)
        pictures.append(tree_picture(tree, heat and heat._replace(values=heat.values[first:last])))
        first = last
    return pictures
