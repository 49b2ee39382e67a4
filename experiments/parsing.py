"""Trees for the sets that have none, made once by the bundled parser and kept."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from platformdirs import user_cache_path

import dcnet
from dcnet.pipeline.loading import locate
from dcnet.pipeline.streaming import batches
from dcnet.pipeline.tree_maker import TEXT_WORDS, TreeMaker, size_of
from dcnet.text.files import read_lines
from dcnet.text.trees import Tree
from dcnet.text.writing import replacing


def parsed(texts: Sequence[str]) -> list[Tree]:
    """The binary tree of each text, as `dcnet classify` would make it."""
    digest = hashlib.sha256(locate("en").read_bytes() + ascii(texts).encode()).hexdigest()
    path = user_cache_path("dcnet") / "trees" / f"{digest[:24]}.txt"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        make_trees = TreeMaker("en")
        with replacing(path) as file:
            for batch in batches(texts, size_of, TEXT_WORDS):
                file.writelines(f"{tree}\n".encode() for tree in make_trees(batch))
    return list(dcnet.read_trees(path))


def labelled(rows: Iterable[tuple[str, str]]) -> list[Tree]:
    """The tree of each `(text, label)`, with the label at its root."""
    texts, labels = zip(*rows)
    return [tree.with_label(label) for tree, label in zip(parsed(texts), labels, strict=True)]


def from_files(**files: Path) -> list[Tree]:
    """The trees of Pang and Lee's files, which have a text on each line and a file per label."""
    return labelled(
        (line, label) for label, path in files.items() for _, line in read_lines(path, "cp1252")
    )
