"""Splitting lines into cells at tabs, commas, semicolons or bars."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from dcnet.errors import DataError
from dcnet.text.files import SAMPLE, Lines
from dcnet.text.limits import MAX_COLUMNS
from dcnet.text.spreadsheet import QUOTED, unquote

_SEPARATORS = "\t,;|"
_DECLARED = re.compile(r'"?sep=([^"])"?')  # Excel's way to name the separator on the first line
_QUOTED_CELL = re.compile(rf"(?<![^\t\n]){QUOTED.pattern}(?![^\t\n])")


class Record(NamedTuple):
    """The cells of a row, and the line on which it starts."""

    line: int
    cells: list[str]


def read_records(
    lines: Lines, name: str, is_name: Callable[[str], bool], *, tabs: bool
) -> Iterator[Record]:
    """Yield the rows that are not empty, their cells without outer spaces.

    The separator is the one that gives a header, which `is_name` knows by its cells, or else a tab
    if `tabs` are expected, or else the one that gives a regular table. With none, a row is a cell.
    """
    lines = iter(lines)
    sample = list(islice(lines, SAMPLE))
    separator: str | None
    if sample and (declared := _DECLARED.fullmatch(sample[0][1])):
        separator, sample = declared[1], sample[1:]
    else:
        separator = _find_separator(sample, is_name, tabs)
    if separator is None:
        return _one_column(chain(sample, lines), name)
    return _split(chain(sample, lines), name, separator, _uses_quotes(sample, separator))


def _find_separator(
    sample: list[tuple[int, str]], is_name: Callable[[str], bool], tabs: bool
) -> str | None:
    text = "\n".join(line for _, line in sample)

    def merit(separator: str) -> tuple[int, float, float]:
        rows: list[list[str]] = []
        with suppress(DataError):  # reported later, if this is the separator
            for record in _split(sample, "", separator, _uses_quotes(sample, separator)):
                rows.append(record.cells)
        named = max((sum(map(is_name, cells)) for cells in rows[:10] if cells[1:]), default=0)
        widths = Counter(len(cells) for cells in rows if cells[1:])
        regular = max(widths.values(), default=0) / max(len(rows), 1)
        if rows and len(rows[0]) == 1 and is_name(rows[0][0]) and named < 2:
            return 0, 0, 0
        if separator == "\t" and regular >= 0.5:  # prose has commas, but hardly ever tabs
            regular += 1
        as_in_prose = text.count(separator + " ") / max(text.count(separator), 1)
        return named if named > 1 or regular >= 0.5 else 0, regular, -as_in_prose

    merits = {separator: merit(separator) for separator in _SEPARATORS}
    best = max(merits, key=merits.__getitem__)
    named, regular, _ = merits[best]
    if tabs and named < 2:
        return "\t"
    return best if named or regular >= 0.5 else None


def _uses_quotes(sample: list[tuple[int, str]], separator: str) -> bool:
    """Between tabs a quote mark is text, unless a program quoted all cells or those in need."""
    if separator != "\t":
        return True
    first = next((line for _, line in sample if "\t" in line.strip()), "")
    if first and all(map(QUOTED.fullmatch, filter(None, first.strip().split("\t")))):
        return True
    text = "\n".join(line for _, line in sample)
    text += '"' * (len(sample) == SAMPLE and text.count('"') % 2)  # the sample may end in a cell
    cells, rest = _QUOTED_CELL.findall(text), _QUOTED_CELL.sub("", text)
    needs = {'"', "\t", "\n"} | ({","} - set(rest))  # Excel quotes every comma, others none
    # A cell with both a tab and a line break is more likely two rows with a stray quote in each.
    quoted = all(needs & set(cell[1:-1]) and not {"\t", "\n"} <= set(cell) for cell in cells)
    return bool(cells) and quoted and "\t" in rest and '"' not in rest


def _split(lines: Lines, name: str, separator: str, quotes: bool) -> Iterator[Record]:
    if quotes:
        records = _parse_csv(lines, name, separator, trim=True)
    else:
        records = (Record(n, list(map(_undouble, line.split(separator)))) for n, line in lines)
    for line, cells in records:
        if len(cells) > MAX_COLUMNS:
            raise DataError(f"{name}:{line}: the row is over {MAX_COLUMNS:,} cells, the limit")
        if any(stripped := [cell.strip() for cell in cells]):
            yield Record(line, stripped)


def _one_column(lines: Lines, name: str) -> Iterator[Record]:
    for line, cells in _parse_csv(lines, name, ",", trim=False):
        if any(map(str.strip, cells)):
            yield Record(line, [",".join(cells).strip()])


def _parse_csv(lines: Lines, name: str, separator: str, trim: bool) -> Iterator[Record]:
    numbers: list[int] = []  # of the lines in the row being read

    def texts() -> Iterator[str]:
        for number, line in lines:
            numbers.append(number)
            yield line.rstrip(" ") + "\n"

    try:
        for cells in csv.reader(texts(), delimiter=separator, skipinitialspace=trim, strict=True):
            yield Record(numbers[0], cells)
            numbers.clear()
    except csv.Error as error:
        if "field limit" in str(error):
            raise DataError(
                f"{name}:{numbers[0]}: a cell in this row is over {csv.field_size_limit():,} "
                "characters, the limit; or a quote that opens in it is not closed"
            ) from None
        raise DataError(
            f"{name}:{numbers[0]}: a quote that opens in this row is not closed at the end of its "
            f'cell ({error}); inside a quoted cell, a quote mark is written ""'
        ) from None


def _undouble(cell: str) -> str:
    """Among cells that are not quoted, only a doubled quote mark shows that this one is."""
    return unquote(cell) if '""' in cell else cell
