"""Choosing the pretrained vectors that a new model will hold."""

import logging
from collections.abc import Sequence

from dcnet.nn.modelfile import read_model
from dcnet.pipeline.loading import bundled_names, locate
from dcnet.text.files import Source, extension_of
from dcnet.text.vectors import read_vectors
from dcnet.text.vocabulary import Pretrained, Vocabulary

log = logging.getLogger(__name__)

VectorSource = Source | Pretrained | None


def choose_vectors(
    vectors: VectorSource, keys: Sequence[str], limit: int, size: int, length: float
) -> Pretrained:
    """The vectors in a text file, in a model (bundled or not) or, for None, none of `size`.

    A file gives its first `limit` words, and any later one among the training words `keys`.
    Vectors are scaled to `length` unless that is 0.
    """
    if vectors is None:
        return Pretrained.zeros(size)
    if isinstance(vectors, Pretrained):
        table = vectors
    elif vectors in bundled_names() or extension_of(vectors) == ".dcnet":
        stored = read_model(locate(vectors))
        codes, scales = stored.arrays["pretrained/codes"], stored.arrays["pretrained/scales"]
        table = Pretrained(Vocabulary(stored.about["pretrained"]), codes, scales)
    else:
        table = Pretrained.from_vectors(read_vectors(vectors, limit=limit, keep=set(keys)))
    covered = sum(map(bool, table.vocabulary.numbers(keys)))
    log.info(
        "vectors of size %d cover %.1f%% of the %d training words",
        *(table.size, 100 * covered / len(keys), len(keys)),
    )
    return table.scaled(length) if length else table
