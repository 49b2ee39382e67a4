"""Telling a table's header from its data, and which columns hold the texts and the label."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from dcnet.errors import DataError
from dcnet.text.accents import composed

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
_SECOND_NAME = re.compile(r"hypothesis|.*[2b]")  # of the two texts of a pair
_FOOTER = re.compile(
    r"((grand |sub)?totals?|sum|average|mean|count|totale|totaal|summe|gesamt|итого|合计|合計)"
    r"[\d\s.,:;%=$€£+-]*|\(?\d+ rows?\)?|```",
    re.IGNORECASE,
)
_TITLE_ROWS = 10  # the most that may come before a header
_MANY_ROWS = 20  # below a lone word, enough to show that it is not one of them

Rows = Sequence[Sequence[str]]


def key(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", composed(name).casefold()) or name.strip()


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
        only_titles_above = all(
            _filled(above) < _filled(row) or above[0].startswith("# ") for above in rows[:index]
        ) or (index == 1 and len(row) == 1 and key(row[0]) in {"text", *wanted.names})
        if len(set(known)) > 1 or (known and wanted.names & {key(known[0])} and not index):
            return index
        # One usual name may be data: a short text, or a class called `question`.
        if known and only_titles_above and not _recurs(row, below):
            column = _column(below, row.index(known[0]))
            if not (_TEXT_NAME.fullmatch(key(known[0])) and _is_label_beside_text(column, row)):
                return index
    return None


def guess_header(rows: Rows, wanted: Wanted, where: str) -> int | None:
    """Which row, with no known name in it, is a header because it is unlike the rows below.

    If the first row could be either a header or an example, the caller has to say which.
    """
    titles = next((i for i, row in enumerate(rows[:_TITLE_ROWS]) if _filled(row) > 1), 0)
    for index in titles, 0:
        if _is_unlike(rows[index], rows[index + 1 :]):
            return index
    first, below = rows[0], rows[1:]
    if wanted.text_columns or not all(map(_NAME_LIKE.fullmatch, first)) or _recurs(first, below):
        return None
    columns = [_column(below, index) for index in range(len(first))]
    unlike = [sum(not _NAME_LIKE.fullmatch(cell) for cell in cells) for cells in columns]
    if len(first) == 1 and " " not in first[0] and unlike[0] == len(below) >= _MANY_ROWS:
        return 0
    for index, (cell, cells) in enumerate(zip(first, columns)):
        if cells and (
            unlike[index] > len(cells) / 2 or (" " not in cell and all(" " in c for c in cells))
        ):
            raise DataError(
                f"{where}: cannot tell whether {list(first[:8])} is a header; give --text-column "
                f"with a name, such as {cell!r}, if it is, or with a number, such as {index + 1}, "
                "if it is not"
            )
    return None


def is_footer(row: Sequence[str], sample: Rows) -> bool:
    """Whether a row at the end sums up the table. `Average,3` is data if 3 is a label above."""
    text = " ".join(filter(None, row))
    if not _FOOTER.fullmatch(text) or (len(row) == 1 and text.isalpha()):
        return False
    return not _recurs(row, [other for other in sample if other != row])


def opens_table(line: str) -> bool:
    """Whether the first line of a file is a row of JSON Lines, or has a table's usual names."""
    cells = re.split(r'"?[\t,;|]"?(?! )', line.strip().strip('"'))
    names = set(map(key, cells))
    return line.lstrip().startswith('{"') or (
        all(map(_NAME_LIKE.fullmatch, cells))
        and any(map(_TEXT_NAME.fullmatch, names))
        and sum(map(Wanted(1, False, (), None).is_name, names)) > 1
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
    texts = texts or sorted(
        named(_TEXT_NAME, "text", wanted.texts), key=lambda i: bool(_SECOND_NAME.fullmatch(keys[i]))
    )
    labels = labels or named(_LABEL_NAME, "label", 1)

    # What the names leave open is settled by the contents, where they can.
    free = [i for i in sorted({*free} - {*texts, *labels}) if columns[i]]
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


def _is_unlike(first: Sequence[str], below: Rows) -> bool:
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


def _is_prose(cells: Sequence[str]) -> bool:
    words = sum(len(cell.split()) for cell in cells) / len(cells)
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
