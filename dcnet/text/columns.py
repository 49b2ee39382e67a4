"""Words and their tags: a word a line as in CoNLL-2003, or a sentence a line as `The/DET`."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice
from statistics import mode

from dcnet.errors import DataError, SettingsError
from dcnet.text.files import Source, name_of, read_lines
from dcnet.text.limits import check_length
from dcnet.text.sentences import Sentence

_FIELD = re.compile(r"\S+", re.ASCII)  # a word may hold a no-break space
_TAGGED = re.compile(r".+/[^/]+")
_COMMENT = re.compile(r"# +[\w .-]+ =( |$)")  # a lone `#` is a word
_SAMPLE = 100  # lines from which the layout is told

Lines = Iterable[tuple[int, str]]


def read_columns(
    source: Source, encoding: str = "utf-8", *, tag_column: int | None = None
) -> Iterator[Sentence]:
    """Yield sentences with their tags in `upos`.

    The word is in column 1 and the tag in `tag_column`, by default the last.
    """
    if tag_column is not None and tag_column < 2:
        raise SettingsError(f"--tag-column must be 2 or more, as 1 is the word; found {tag_column}")
    name = name_of(source)
    lines = (
        (number, "" if line.startswith("-DOCSTART-") or line.isspace() else line)
        for number, line in read_lines(source, encoding)
        if not _COMMENT.match(line)
    )
    sample = list(islice(lines, _SAMPLE))
    rows = [_fields(line) for _, line in sample if line]
    fields = [field for _, line in sample for field in _FIELD.findall(line)]
    if sum(bool(_TAGGED.fullmatch(field)) for field in fields) > len(fields) / 2:
        yield from _sentence_per_line(chain(sample, lines), name)
    else:
        width = mode(map(len, rows)) if rows else 2
        yield from _word_per_line(chain(sample, lines), name, max(width, 2), tag_column)


def _fields(line: str) -> list[str]:
    """Split at tabs if there are any, so that a word may hold a space."""
    if "\t" in line.strip(" \t"):
        return [field.strip(" ") for field in re.split(r"\t+", line.strip(" \t"))]
    return _FIELD.findall(line)


def _word_per_line(
    lines: Lines, name: str, width: int, tag_column: int | None
) -> Iterator[Sentence]:
    for filled, group in groupby(lines, key=lambda pair: bool(pair[1])):
        if not filled:
            continue
        block = list(group)
        rows = [_fields(line) for _, line in block]
        for (number, line), row in zip(block, rows):
            if len(row) != width or "" in row:
                raise DataError(
                    f"{name}:{number}: expected {width} columns, from the word to its tag, "
                    f"found {sum(map(bool, row))}: {line[:60]!r}"
                )
        number, line = block[0]
        if tag_column and tag_column > width:
            raise DataError(f"{name}:{number}: there is no column {tag_column} in {line[:60]!r}")
        tag = (tag_column or width) - 1
        yield _sentence([row[0] for row in rows], [row[tag] for row in rows], name, number)


def _sentence_per_line(lines: Lines, name: str) -> Iterator[Sentence]:
    for number, line in lines:
        forms, tags = [], []
        for field in _FIELD.findall(line):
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
