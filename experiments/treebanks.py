"""GUM, MASC and CRAFT in GUM's conventions, so that one constituency parser can train on all."""

import re
from pathlib import Path

from dcnet.text.brackets import read_trees
from dcnet.text.trees import Tree, TreeBuilder

Node = tuple[str, "str | list[Node]"]  # a tag and its word, or a category and its children

# Mark-up, the slashes that end units of speech, and a trace that lacks its -NONE-.
_NOT_WORDS = {"CODE", "SU", "NP"}
_SPLICED = {"", "ROOT", "NML", "EDITED", "META", "TITLE", "HEADING", "CAPTION"}
_TAGS = {"-LSB-": "-LRB-", "-RSB-": "-RRB-", "NFP": ":", "AFX": "JJ", "XX": "FW"}
_WORDS = {"-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}", "``": '"', "''": '"'}
# Tokens that GUM tags in one way and the others in several.
_TAG_OF_WORD = (
    dict.fromkeys("([{", "-LRB-") | dict.fromkeys(")]}", "-RRB-") | dict.fromkeys([";", "—"], ":")
) | {"/": "SYM"}
_FUNCTION_TAGS = re.compile(r"(?<=[A-Z$])[-=][A-Z0-9].*")
_BLOCK = 50  # consecutive trees of MASC that are held out together


def constituency_treebanks(data: Path) -> dict[str, dict[str, list[Tree]]]:
    """The trees of `gum`, `masc` and `craft` by split: `train`, `dev` and (not CRAFT) `test`."""

    def read(path: str) -> list[Tree]:
        return list(filter(None, map(harmonise, read_trees(data / path))))

    return {
        "gum": {split: read(f"gum-const/{split}.ptb") for split in ("train", "dev", "test")},
        "masc": hold_out(read("masc/masc.ptb")),
        "craft": {split: read(f"craft/{split}.ptb") for split in ("train", "dev")},
    }


def harmonise(tree: Tree) -> Tree | None:
    """The tree with GUM's labels and `ROOT` over one child, or None if it holds only mark-up."""
    *_, tops = tree.fold(_word, _phrase)
    if not tops:
        return None
    return _flatten(("ROOT", tops if len(tops) == 1 else [("FRAG", tops)]))


def hold_out(trees: list[Tree]) -> dict[str, list[Tree]]:
    """Of every ten blocks, one for `dev` and one for `test`, whose sentences `train` lacks."""
    splits: dict[str, list[Tree]] = {"train": [], "dev": [], "test": []}
    for index, tree in enumerate(trees):
        splits[{4: "dev", 9: "test"}.get(index // _BLOCK % 10, "train")].append(tree)
    held = {tree.text.lower() for tree in splits["dev"] + splits["test"]}
    splits["train"] = [tree for tree in splits["train"] if tree.text.lower() not in held]
    return splits


def _word(label: str | None, word: str) -> list[Node]:
    tag = _FUNCTION_TAGS.sub("", label or "XX")
    if tag in _NOT_WORDS or word.isspace():
        return []
    word = _WORDS.get(word, word)
    return [(_TAG_OF_WORD.get(word) or _TAGS.get(tag, tag), word)]


def _phrase(label: str | None, parts: list[list[Node]]) -> list[Node]:
    """What takes the phrase's place: nothing, its children, or the phrase itself."""
    category = _FUNCTION_TAGS.sub("", label or "")
    children = [child for part in parts for child in part]
    if category in _SPLICED or not children:
        return children
    if category == "CIT":
        category = "PRN" if children[0][0] == "-LRB-" else "NP"
    if category in ("PP", "WHPP"):  # MASC tags the preposition `to` like the infinitive's
        children = [("IN" if tag == "TO" else tag, below) for tag, below in children]
    if len(children) == 1 and children[0][0] == category:
        return children
    return [(category, children)]


def _flatten(root: Node) -> Tree:
    """A tree in post-order, which is the reverse of visiting parents first and from the right."""
    visited, pending = [], [root]
    while pending:
        visited.append(pending.pop())
        if not isinstance(children := visited[-1][1], str):
            pending += children
    builder = TreeBuilder()
    for label, below in reversed(visited):
        if isinstance(below, str):
            builder.leaf(label, below)
        else:
            builder.node(label, len(below))
    return builder.tree()
