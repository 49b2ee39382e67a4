"""What a treebank says about raw text: its tokens as written, and the spaces between them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from dcnet.text.sentences import Sentence


class GoldToken(NamedTuple):
    """A token as written, which may stand for several words."""

    form: str
    words: list[str]
    tag: str  # of its last word
    spaced: bool  # whether white space follows


def gold_tokens(sentences: Sequence[Sentence]) -> list[list[GoldToken]]:
    """Each sentence's tokens. Where a treebank records no spacing, the usual one is assumed."""
    result = [list(_tokens(sentence)) for sentence in sentences]
    if all(token.spaced for tokens in result for token in tokens):
        for tokens in result:
            for i, (token, following) in enumerate(pairwise(tokens)):
                if token.form in "([" or following.form in ".,;:!?)]":
                    tokens[i] = token._replace(spaced=False)
    return result


def _tokens(sentence: Sentence) -> Iterator[GoldToken]:
    multiwords = {multiword.first - 1: multiword for multiword in sentence.multiwords}
    tags = sentence.xpos if sentence.xpos and "_" not in sentence.xpos else sentence.upos
    first = 0
    while first < len(sentence):
        if multiword := multiwords.get(first):
            form, misc, end = multiword.form, multiword.misc, multiword.last
        else:
            form, end = sentence.forms[first], first + 1
            misc = sentence.misc[first] if sentence.misc else "_"
        tag = tags[end - 1] if tags else "_"
        yield GoldToken(form, sentence.forms[first:end], tag, "SpaceAfter=No" not in misc)
        first = end
