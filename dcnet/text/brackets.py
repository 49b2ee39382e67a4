"""Penn-style brackets, such as `(S (NP (PRP I)) (VP (VBD saw)))` or `(3 (2 not) (1 bad))`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from dcnet.errors import DataError
from dcnet.text.files import Lines, Source, name_of, read_lines
from dcnet.text.limits import MAX_NODES, MAX_WORDS, check_length
from dcnet.text.trees import NO_LABEL, Tree, TreeBuilder

# Only ASCII white space separates: treebanks have words with a no-break space inside.
_ATOM = r"[^()\s]+"
_TOKEN = re.compile(rf"\(\s*({_ATOM})\s+({_ATOM})\s*\)|(\()\s*({_ATOM})?|(\))|({_ATOM})", re.ASCII)
_ESCAPES = str.maketrans({"(": "-LRB-", ")": "-RRB-"} | dict.fromkeys(" \t\n\r\f\v", "-SPC-"))
# Function tags come off Penn categories only, so that a class such as NON-TOXIC stays whole.
_CATEGORY = re.compile(
    r"(S|SBARQ?|SINV|SQ|(?:WH)?(?:AD[JV]P|NP|PP)|VP|CONJP|FRAG|INTJ|LST|NAC|NML|NX|PRN|PRT|QP|RRC"
    r"|UCP|X)(?:[-=][A-Z0-9]+)+"
)
_TRACE = "-NONE-"
_BATCH = 1 << 14  # tokens of a long line that are read between checks of the limits


@dataclass(slots=True)
class _Open:
    """A bracket that has not been closed yet."""

    label: str
    line: int
    children: int = 0
    has_bare_word: bool = False


def read_trees(source: Source, encoding: str = "utf-8") -> Iterator[Tree]:
    """Yield the trees of a file, however they are spread over its lines.

    Traces, the nodes that hold only traces, function tags and an unlabelled outer bracket go.
    """
    return _parse(read_lines(source, encoding), name_of(source))


def parse_tree(text: str, name: str = "<string>", line: int = 1) -> Tree:
    """The one tree in `text`, which messages place at `line` of the file `name`."""
    trees = list(_parse(enumerate(text.split("\n"), line), name))
    if len(trees) != 1:
        raise DataError(f"{name}:{line}: expected one bracketed tree, found {len(trees)}")
    return trees[0]


def format_tree(tree: Tree) -> str:
    """The tree on one line, which `parse_tree` reads back."""
    parts: list[str] = []  # from right to left, which is post-order backwards
    waiting: list[str | None] = []  # each open node's opening, under a None for each child to come
    words = reversed(tree.words)
    for label, arity in zip(reversed(tree.labels), reversed(tree.arities)):
        opening = f" ({(label or NO_LABEL).translate(_ESCAPES)}"
        if arity:
            parts.append(")")
            waiting += [opening, *[None] * (arity - 1)]
        else:
            parts.append(f"{opening} {next(words).translate(_ESCAPES)})")
            while waiting and (complete := waiting.pop()):
                parts.append(complete)
    return "".join(reversed(parts))[1:]


def _tokens(lines: Lines) -> Iterator[tuple[int, list[tuple[str, ...]]]]:
    for number, line in lines:
        if len(line) <= _BATCH:
            yield number, _TOKEN.findall(line)
            continue
        matches = _TOKEN.finditer(line)
        while batch := [match.groups("") for match in islice(matches, _BATCH)]:
            yield number, batch


def _parse(lines: Lines, name: str) -> Iterator[Tree]:
    builder = TreeBuilder()
    stack: list[_Open] = []
    for number, tokens in _tokens(lines):
        for tag, word, opening, label, closing, bare in tokens:
            if opening:
                stack.append(_Open(label.strip(), number))
                continue
            if bare.isspace():  # no-break spaces used for indenting
                continue
            first_line = stack[0].line if stack else number
            if word:
                builder.leaf(_category(tag), _unescape(word))
            elif not stack:
                found = "a `)` that closes nothing" if closing else f"{bare[:40]!r}"
                raise DataError(f"{name}:{number}: expected `(` to open a tree, found {found}")
            elif bare:
                builder.leaf(None, _unescape(bare))
                stack[-1].has_bare_word = True
            else:
                _close(stack.pop(), builder, name, outermost=not stack)
            if stack:
                stack[-1].children += 1
            else:
                yield _finish(builder.tree(), f"{name}:{first_line}")
                builder = TreeBuilder()
        # Twice the limits leave room for traces, which go only when the tree is closed.
        if len(builder.words) > 2 * MAX_WORDS or len(builder.labels) + len(stack) > 2 * MAX_NODES:
            raise DataError(
                f"{name}:{stack[0].line}: the tree that opens here is not closed within the limits "
                f"of {MAX_WORDS:,} words and {MAX_NODES:,} nodes; is a `)` missing?"
            )
    if stack:
        raise DataError(
            f"{name}:{stack[0].line}: the tree that opens here is not closed: a `)` is missing"
        )


def _close(node: _Open, builder: TreeBuilder, name: str, outermost: bool) -> None:
    if not node.children:
        raise DataError(f"{name}:{node.line}: `({node.label:.40})` has no word or subtree in it")
    if node.children == 1 and node.has_bare_word:
        builder.labels[-1] = _category(node.label)  # the word was on a line of its own
    elif node.label or node.children > 1 or not outermost:
        builder.node(_category(node.label), node.children)


def _finish(tree: Tree, where: str) -> Tree:
    if _TRACE in tree.labels:
        if not (spoken := tree.without(lambda label: label == _TRACE)):
            raise DataError(f"{where}: the tree has only traces and no word")
        tree = spoken
    check_length(len(tree.words), where)
    if len(tree.labels) > MAX_NODES:
        raise DataError(
            f"{where}: the tree has {len(tree.labels):,} nodes; the limit is {MAX_NODES:,}"
        )
    return tree


@lru_cache(maxsize=4096)
def _category(label: str) -> str | None:
    if match := _CATEGORY.fullmatch(label):
        return match[1]
    return label.replace("-SPC-", " ") if label not in ("", NO_LABEL) else None


@lru_cache(maxsize=1 << 16)  # equal words become one object, which is smaller and quicker to find
def _unescape(word: str) -> str:
    if "-" not in word:
        return word
    return word.replace("-LRB-", "(").replace("-RRB-", ")").replace("-SPC-", " ")
