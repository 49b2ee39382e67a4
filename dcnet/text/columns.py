"""Words and their tags: a word a line as in CoNLL-2003, or a sentence a line as `The/DET`."""

import logging
import re
from collections.abc import Iterator
from itertools import chain, groupby, islice
from statistics import mode

from dcnet.errors import DataError, SettingsError
from dcnet.text.files import SAMPLE, Lines, Source, name_of, read_lines
from dcnet.text.limits import MAX_TEXT_WORDS, check_length
from dcnet.text.sentences import Sentence
from dcnet.text.spreadsheet import QUOTED, unquote

log = logging.getLogger(__name__)

_FIELD = re.compile(r"\S+", re.ASCII)  # a word may hold a no-break space
_TAGGED = re.compile(r".+/[^/]+")
_COMMENT = re.compile(r"# [\w .-]+ =(\s|$)")  # a lone `#` is a word
_WORD_NAME = re.compile(r"(word|token|form)s?", re.I)
_TAG_NAME = re.compile(r"(\w{1,20}[_ ])?(tag|label|[ux]?pos|ner)s?", re.I)
_TITLE_LINES = 5  # the most that may come before a header


def read_columns(
    source: Source, encoding: str = "utf-8", *, tag_column: int | None = None
) -> Iterator[Sentence]:
    """Yield sentences with their tags in `upos`.

    Unless a header names their columns, the word comes first, or after its number, and the tag
    last. `tag_column` overrides either.
    """
    if tag_column is not None and tag_column < 2:
        raise SettingsError(f"--tag-column must be 2 or more, as 1 is the word; found {tag_column}")
    name = name_of(source)
    lines: Lines = (
        (number, "" if line.startswith("-DOCSTART-") or line.isspace() else line)
        for number, line in read_lines(source, encoding)
        if not _COMMENT.match(line)
    )
    sample = list(islice(lines, SAMPLE))
    fields = [field for _, line in sample for field in _words(line)]
    if sum(bool(_TAGGED.fullmatch(field)) for field in fields) > len(fields) / 2:
        yield from _sentence_per_line(chain(sample, lines), name)
        return
    named = _take_header(sample, name)
    if _has_tabs(sample):
        sample, lines = list(_without_notes(sample)), _without_notes(lines)
    rows = [_fields(line) for _, line in sample if line]
    width = max(mode(map(len, rows)) if rows else 2, 2)
    word, tag = named or (int(width > 2 and tag_column != 2 and _is_numbered(sample)), width - 1)
    tag = tag_column - 1 if tag_column else tag
    yield from _word_per_line(chain(sample, lines), name, width, word, tag)


def _take_header(sample: list[tuple[int, str]], name: str) -> tuple[int, int] | None:
    """If there is a header, remove it and any title, and give the columns of word and tag."""
    for index, (number, line) in enumerate(sample[: _TITLE_LINES + 1]):
        words, tags = (
            [i for i, field in enumerate(_fields(line)) if pattern.fullmatch(field)]
            for pattern in (_WORD_NAME, _TAG_NAME)
        )
        if words and tags:
            log.warning("%s:%d: taking %.200r as the header", name, number, line)
            del sample[: index + 1]
            return words[0], tags[-1]
    return None


def _words(line: str) -> list[str]:
    """What lies between the spaces, as far as words are counted."""
    if len(line) <= MAX_TEXT_WORDS:
        return _FIELD.findall(line)
    return [match[0] for match in islice(_FIELD.finditer(line), MAX_TEXT_WORDS + 1)]


def _fields(line: str) -> list[str]:
    """Split at tabs if there are any, so that a word may hold a space."""
    if "\t" not in (line := line.strip(" \t")):
        return _words(line)
    fields = [field.strip(" ") for field in re.split(r"\t+", line)]
    if line[0] == '"' and all(len(field) > 2 and QUOTED.fullmatch(field) for field in fields):
        return [field[1:-1].replace('""', '"') for field in fields]
    return list(map(unquote, fields)) if '"' in line else fields


def _has_tabs(sample: list[tuple[int, str]]) -> bool:
    return {"\t" in line.strip() for _, line in sample if line and line[0] != "#"} == {True}


def _without_notes(lines: Lines) -> Lines:
    """Where tabs separate the columns, a line that opens with `# ` and has none is a comment."""
    return (pair for pair in lines if not pair[1].startswith("# ") or "\t" in pair[1].rstrip())


def _blocks(lines: Lines) -> Iterator[list[tuple[int, str]]]:
    for filled, group in groupby(lines, key=lambda pair: bool(pair[1])):
        if filled:
            yield list(islice(group, MAX_TEXT_WORDS + 1))


def _is_numbered(sample: list[tuple[int, str]]) -> bool:
    """Whether the first column counts the words of each sentence, or of the whole file."""
    blocks = [[_fields(line)[0] for _, line in block] for block in _blocks(sample)]
    return any(block[1:] for block in blocks) and any(
        all(run == list(map(str, range(first, first + len(run)))) for run in runs)
        for runs in (blocks, [list(chain.from_iterable(blocks))])
        for first in (0, 1)
    )


def _word_per_line(lines: Lines, name: str, width: int, word: int, tag: int) -> Iterator[Sentence]:
    for block in _blocks(lines):
        rows = [_fields(line) for _, line in block]
        for (number, line), row in zip(block, rows):
            if len(row) != width or "" in row:
                raise DataError(
                    f"{name}:{number}: expected {width} columns between spaces or tabs, from the "
                    f"word to its tag, found {sum(map(bool, row))}: {line[:60]!r}"
                )
        number, line = block[0]
        if (last := max(word, tag) + 1) > width:
            raise DataError(f"{name}:{number}: there is no column {last} in {line[:60]!r}")
        yield _sentence([row[word] for row in rows], [row[tag] for row in rows], name, number)


def _sentence_per_line(lines: Lines, name: str) -> Iterator[Sentence]:
    for number, line in lines:
        forms, tags = [], []
        for field in _words(line):
            if not _TAGGED.fullmatch(field):
                raise DataError(f"{name}:{number}: expected word/TAG, found {field[:40]!r}")
            form, _, tag = field.rpartition("/")
            forms.append(form.replace("-SPC-", " "))
            tags.append(tag)
        if forms:
            yield _sentence(forms, tags, name, number)


def _sentence(forms: list[str], tags: list[str], name: str, line: int) -> Sentence:
    check_length(len(forms), f"{name}:{line}")
    return Sentence(forms, " ".join(forms), upos=tags, line=line)
