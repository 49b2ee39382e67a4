"""CoNLL-U, the format of Universal Dependencies (https://universaldependencies.org/format.html)."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, count, groupby, repeat

from dcnet.errors import DataError
from dcnet.text.files import Source, name_of, read_lines
from dcnet.text.limits import MAX_ROWS, check_length
from dcnet.text.sentences import Multiword, Sentence
from dcnet.text.spreadsheet import unquote

_COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_EMPTY_NODE = re.compile(r"([0-9]{1,9})\.[0-9]+")
_TEXT = re.compile(r"#\s*text\s*=\s*(.*)")
_PADDING = "\t" * (len(_COLUMNS) - 1)
_PARAGRAPH = re.compile(r"#\s*new(par|doc)\b")


def read_conllu(source: Source, encoding: str = "utf-8") -> Iterator[Sentence]:
    """Yield the sentences of a file. `heads` is None if none is given; other columns keep `_`."""
    name = name_of(source)
    sentence = Sentence([])
    rows: list[list[str]] = []
    numbers: list[int] = []  # the line of each of `rows`
    padded = False  # a spreadsheet fills short lines with tabs, and it also puts cells in quotes
    for number, line in chain(read_lines(source, encoding), [(0, "")]):
        if not line.strip():
            padded = padded or line.startswith(_PADDING)
            if rows or sentence.multiwords or sentence.empty_nodes:
                rows = [list(map(unquote, row)) for row in rows] if padded else rows
                yield _finish(sentence, rows, numbers, name)
                sentence, rows, numbers = Sentence([]), [], []
            continue
        sentence.line = sentence.line or number
        if number - sentence.line >= MAX_ROWS:
            check_length(len(rows), where := f"{name}:{sentence.line}")
            raise DataError(f"{where}: the sentence is over {MAX_ROWS:,} lines, the limit")
        if line[0] in '#"' and (comment := unquote(line.rstrip("\t")))[0] == "#":
            if rows:
                raise DataError(
                    f"{name}:{number}: a blank line must end the sentence before the comment "
                    f"{line[:60]!r}"
                )
            padded = padded or line.endswith(_PADDING)
            sentence.comments.append(comment)
            continue
        fields = line.rstrip(" \t").split("\t")
        if " " in line:
            fields = [field.strip(" ") or field for field in fields]
        if len(fields) != len(_COLUMNS) or "" in fields:
            raise DataError(f"{name}:{number}: {_fault(fields)}: {line[:60]!r}")
        if fields[0] == str(len(rows) + 1):
            rows.append(fields)
            numbers.append(number)
        else:
            _add_other(sentence, fields, len(rows), f"{name}:{number}")


def format_conllu(sentence: Sentence, sent_id: int) -> str:
    """The sentence's lines and the blank line after them, or nothing if it has no words.

    A sentence with comments keeps them; any other gets `sent_id` and `text`.
    """
    if not sentence.forms:
        return ""
    blank = repeat("_")
    lines = list(
        map(
            "\t".join,
            zip(
                map(str, count(1)),
                sentence.forms,
                sentence.lemmas or blank,
                sentence.upos or blank,
                sentence.xpos or blank,
                sentence.feats or blank,
                map(str, sentence.heads) if sentence.heads else blank,
                sentence.deprels or blank,
                sentence.deps or blank,
                sentence.misc or blank,
            ),
        )
    )
    for first, last, form, misc, feats in sentence.multiwords:
        lines[first - 1] = (
            f"{first}-{last}\t{form}\t_\t_\t_\t{feats}\t_\t_\t_\t{misc}\n{lines[first - 1]}"
        )
    for after, nodes in groupby(reversed(sentence.empty_nodes), lambda x: int(x.partition(".")[0])):
        lines.insert(after, "\n".join([*nodes][::-1]))
    return "\n".join([*(sentence.comments or _comments(sentence, sent_id)), *lines, "\n"])


def surface_tokens(sentence: Sentence) -> list[Multiword]:
    """The tokens as the text has them; an ordinary word has `first` equal to `last`."""
    ids = range(1, len(sentence) + 1)
    tokens = list(map(Multiword, ids, ids, sentence.forms, sentence.misc or repeat("_")))
    for multiword in reversed(sentence.multiwords):
        tokens[multiword.first - 1 : multiword.last] = [multiword]
    return tokens


def plain_text(sentences: Iterable[Sentence]) -> str:
    """The raw text, with a blank line between paragraphs and a space between sentences."""
    parts: list[str] = []
    gap = ""
    for sentence in sentences:
        if sentence.forms:
            parts.append("\n\n" if sentence.opens_paragraph and parts else gap)
            parts.append(sentence.text or _spell_out(sentence))
            gap = "" if "SpaceAfter=No" in surface_tokens(sentence)[-1].misc else " "
    return "".join(parts) + "\n" if parts else ""


def check_tree(sentence: Sentence, name: str) -> None:
    """Refuse a sentence of the file `name` unless its heads form one tree with one root."""
    where = f"{name}:{sentence.line}" if sentence.line else name
    heads = sentence.heads
    if heads is None:
        raise DataError(f"{where}: the sentence has no tree: its HEAD column is `_`")

    def listed(ids: list[int]) -> str:
        shown = ", ".join(f"{i} {sentence.forms[i - 1]!r}" for i in ids[:5])
        return shown + ", ..." * (len(ids) > 5)

    if strays := [i for i, head in enumerate(heads, 1) if not 0 <= head <= len(heads)]:
        raise DataError(f"{where}: the head of word {listed(strays)} is outside the sentence")
    roots = [i for i, head in enumerate(heads, 1) if head == 0]
    if len(roots) != 1:
        found = f"{len(roots)}: {listed(roots)}" if roots else "none"
        raise DataError(f"{where}: a tree has one word with head 0, but the sentence has {found}")
    rooted = {0}
    for word in range(1, len(heads) + 1):
        path: dict[int, int] = {}
        while word not in rooted:
            if word in path:
                cycle = list(path)[path[word] :]
                raise DataError(f"{where}: the heads form a cycle through word {listed(cycle)}")
            path[word] = len(path)
            word = heads[word - 1]
        rooted.update(path)


def _fault(fields: list[str]) -> str:
    if len(fields) != len(_COLUMNS):
        return f"expected the {len(_COLUMNS)} tab-separated fields of CoNLL-U, found {len(fields)}"
    return f"{_COLUMNS[fields.index('')]} is empty, where CoNLL-U has `_`"


def _add_other(sentence: Sentence, fields: list[str], words: int, where: str) -> None:
    """Add the range or empty node that comes after so many `words`."""
    if (node := _EMPTY_NODE.fullmatch(fields[0])) and int(node[1]) == words:
        sentence.empty_nodes.append("\t".join(fields))
    elif (span := _RANGE.fullmatch(fields[0])) and words + 1 == int(span[1]) <= int(span[2]):
        if sentence.multiwords and sentence.multiwords[-1].last > words:
            raise DataError(f"{where}: the range {fields[0]} overlaps the one before it")
        if {*fields[2:5], *fields[6:9]} != {"_"}:
            raise DataError(f"{where}: the range {fields[0]} may have only FORM, FEATS and MISC")
        multiword = Multiword(words + 1, int(span[2]), fields[1], fields[9], fields[5])
        sentence.multiwords.append(multiword)
    else:
        hint = "; a blank line must come between sentences" if fields[0] == "1" else ""
        raise DataError(f"{where}: expected the ID {words + 1}, found {fields[0][:20]!r}{hint}")


def _finish(sentence: Sentence, rows: list[list[str]], numbers: list[int], name: str) -> Sentence:
    where = f"{name}:{sentence.line}"
    check_length(len(rows), where)
    if not rows:
        raise DataError(f"{where}: the sentence has no words")
    if sentence.multiwords and (end := sentence.multiwords[-1]).last > len(rows):
        raise DataError(f"{where}: the range {end.first}-{end.last} goes past the last word")
    _, forms, lemmas, upos, xpos, feats, heads, deprels, deps, misc = map(list, zip(*rows))
    sentence.forms, sentence.lemmas, sentence.upos, sentence.xpos = forms, lemmas, upos, xpos
    sentence.feats, sentence.deprels, sentence.deps, sentence.misc = feats, deprels, deps, misc
    if heads.count("_") < len(heads):
        for number, head in zip(numbers, heads):
            if not (head.isdecimal() and len(head) < 9 and int(head) <= len(rows)):
                raise DataError(
                    f"{name}:{number}: expected a HEAD from 0 to {len(rows)}, found {head[:20]!r}"
                )
        sentence.heads = list(map(int, heads))
    text = next(filter(None, map(_TEXT.match, sentence.comments)), None)
    sentence.text = text[1].rstrip() if text else _spell_out(sentence)
    sentence.opens_paragraph = any(map(_PARAGRAPH.match, sentence.comments))
    return sentence


def _comments(sentence: Sentence, sent_id: int) -> list[str]:
    comments = ["# newpar"] if sentence.opens_paragraph else []
    comments.append(f"# sent_id = {sent_id}")
    if sentence.line is not None and sentence.deps is None:  # only CoNLL-U input has DEPS
        comments.append(f"# line = {sentence.line}")
    comments.append(f"# text = {_spell_out(sentence)}")
    return comments


def _spell_out(sentence: Sentence) -> str:
    """The text on one line, which agrees with the forms and `SpaceAfter` as the validator asks."""
    spaced = [
        form if "SpaceAfter=No" in misc else form + " "
        for form, misc in zip(sentence.forms, sentence.misc or repeat("_"))
    ]
    for first, last, form, misc, _ in reversed(sentence.multiwords):
        spaced[first - 1 : last] = [form if "SpaceAfter=No" in misc else form + " "]
    return "".join(spaced).rstrip(" ")
