"""Telling a table's header from its data, and which columns hold the texts and the label."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean

from dcnet.errors import DataError

_TEXT_NAME = re.compile(
    r"(text|sentence|sent|review|comment|tweet|message|content|body|document|utterance|phrase"
    r"|question|feedback|tree)(s|text|[12ab])?|premise|hypothesis"
)
_LABEL_NAME = re.compile(
    r"(gold)?labels?|class|category|sentiment|polarity|target|tag|intent|topic|rating|stars"
)
_ID_NAME = re.compile(r"id|idx|index|no|row|(pair|sentence|text|review)id|unnamed0|")
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")
_NAME_LIKE = re.compile(r"[^\W\d]\w*([ .-]\w+){0,2}|")
_TITLE_ROWS = 10  # the most that may come before a header

Rows = Sequence[Sequence[str]]


def key(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", name.casefold()) or name.strip()


@dataclass(frozen=True)
class Wanted:
    """What the caller needs of a table. Columns are names, or numbers from 1."""

    texts: int
    labelled: bool
    text_columns: Sequence[str]
    label_column: str | None

    def is_name(self, cell: str) -> bool:
        """Whether the cell is a usual name for a column, or one that was asked for."""
        name = key(cell)
        usual = any(pattern.fullmatch(name) for pattern in (_TEXT_NAME, _LABEL_NAME))
        return usual or name == "id" or name in self.names

    @property
    def names(self) -> set[str]:
        """The keys of the columns asked for by name."""
        given = (*self.text_columns, self.label_column)
        return {key(column) for column in given if column and not column.isdecimal()}


def find_header(rows: Rows, wanted: Wanted) -> int | None:
    """Which of the first rows names the columns, if any does by a name that is known."""
    for index, row in enumerate(rows[:_TITLE_ROWS]):
        below = [other for other in rows[index + 1 :] if other != row]
        known = [cell for cell in row if wanted.is_name(cell)]
        only_titles_above = all(_filled(above) < _filled(row) for above in rows[:index]) or (
            index == 1 and list(map(key, row)) == ["text"]
        )
        if len(set(known)) > 1 or (known and wanted.names & {key(known[0])} and not index):
            return index
        # One usual name may be data: a short text, or a class called `question`.
        if known and only_titles_above and not _recurs(row, below):
            column = _column(below, row.index(known[0]))
            if not (_TEXT_NAME.fullmatch(key(known[0])) and _is_label_beside_text(column, row)):
                return index
    return None


def may_be_header(rows: Rows) -> bool:
    """Whether the first row, in which no name is known, is unlike the rows below it."""
    first, below = rows[0], rows[1:]
    if not below or len(first) == 1 or _recurs(first, below):
        return False
    columns = [_column(below, index) for index in range(len(first))]
    if any(
        cell and _numeric(cells) and not _numeric([cell]) for cell, cells in zip(first, columns)
    ):
        return True
    return all(map(_NAME_LIKE.fullmatch, first)) and any(
        repeats(cells) or (" " not in cell and len(cells) >= 4 and _is_prose(cells))
        for cell, cells in zip(first, columns)
    )


def choose_columns(
    header: Sequence[str] | None, rows: Rows, wanted: Wanted, where: str
) -> tuple[list[int], int | None]:
    """The positions of the texts, and of the label if there is one."""
    shown = header or max(rows, key=len)
    keys = [key(cell) for cell in header] if header else [""] * len(shown)
    columns = [_column(rows, index) for index in range(len(shown))]

    def refuse(cause: str) -> DataError:
        listed = ", ".join(f"{i} {cell[:30]!r}" for i, cell in enumerate(shown[:20], 1))
        return DataError(
            f"{where}: {cause}; the columns are {listed}. "
            "Give names or numbers with --text-column and --label-column"
        )

    def locate(column: str) -> int:
        if column.isdecimal() and 1 <= int(column) <= len(shown):
            return int(column) - 1
        found = [i for i, cell in enumerate(header or ()) if cell == column]
        found = found or [i for i, name in enumerate(keys) if name and name == key(column)]
        if len(found) != 1:
            raise refuse(f"there is {'more than one' if found else 'no'} column {column!r}")
        return found[0]

    def named(pattern: re.Pattern[str], best: str, count: int) -> list[int]:
        found = [i for i in free if pattern.fullmatch(keys[i])]
        exact = [i for i in found if keys[i] == best]
        return exact if len(exact) == count else found

    texts = list(map(locate, wanted.text_columns))
    labels = [locate(wanted.label_column)] if wanted.label_column else []
    if len({*texts, *labels}) < len(texts) + len(labels):
        raise refuse("one column is asked for twice")
    free = [i for i in range(len(shown)) if i not in texts + labels]
    texts = texts or named(_TEXT_NAME, "text", wanted.texts)
    labels = labels or named(_LABEL_NAME, "label", 1)

    # What the names leave open is settled by the contents, where they can.
    free = [i for i in free if i not in texts + labels and columns[i]]
    if header:
        free = [i for i in free if not _ID_NAME.fullmatch(keys[i])]
    elif len(free) > (0 if texts else wanted.texts) + (not labels) and _numbers_rows(
        columns[free[0]]
    ):
        free = free[1:]
    if not texts:
        readings = (
            free,
            [i for i in free if _is_prose(columns[i])],
            [i for i in free if any(" " in cell for cell in columns[i])],
            [i for i in free if not repeats(columns[i])],
        )
        texts = next((reading for reading in readings if len(reading) == wanted.texts), [])
    if len(texts) != wanted.texts:
        what = (
            "column holds the text" if wanted.texts == 1 else f"{wanted.texts} columns hold texts"
        )
        raise refuse(f"cannot tell which {what}")
    labels = labels or [i for i in free if i not in texts]
    if len(labels) != 1 and wanted.labelled:
        raise refuse("cannot tell which column holds the label")
    return texts, labels[0] if len(labels) == 1 else None


def repeats(cells: Sequence[str]) -> bool:
    """Whether a column has few values for its length, as labels do."""
    return len(cells) >= 4 and len(set(cells)) <= len(cells) / 2


def _is_prose(cells: Sequence[str]) -> bool:
    words = mean(len(cell.split()) for cell in cells)
    return words > 3 or (words > 1 and not repeats(cells))


def _is_label_beside_text(cells: Sequence[str], row: Sequence[str]) -> bool:
    return bool(cells) and not _is_prose(cells) and not all(map(_NAME_LIKE.fullmatch, row))


def _column(rows: Rows, index: int) -> list[str]:
    return [row[index] for row in rows if index < len(row) and row[index]]


def _filled(row: Sequence[str]) -> int:
    return sum(map(bool, row))


def _recurs(row: Sequence[str], below: Rows) -> bool:
    return any(
        cell.casefold() in map(str.casefold, _column(below, index))
        for index, cell in enumerate(row)
    )


def _numeric(cells: Sequence[str]) -> bool:
    return bool(cells) and all(map(_NUMBER.fullmatch, cells))


def _numbers_rows(cells: Sequence[str]) -> bool:
    """Whether a column looks like row numbers."""
    return all(map(str.isdecimal, cells)) and len(set(cells)) == len(cells)
