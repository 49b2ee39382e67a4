"""Tables of texts and their labels, as CSV, TSV or JSON Lines."""

import json
import logging
import re
from collections.abc import Iterator, Sequence
from itertools import chain, dropwhile, islice
from statistics import mode
from typing import NamedTuple

from dcnet.errors import DataError, SettingsError
from dcnet.text.delimited import Record, read_records
from dcnet.text.files import SAMPLE, Lines, Source, extension_of, name_of, read_lines
from dcnet.text.headers import (
    Wanted,
    choose_columns,
    find_header,
    guess_header,
    is_footer,
    key,
    repeats,
)
from dcnet.text.limits import MAX_COLUMNS

log = logging.getLogger(__name__)

_JSON = (".jsonl", ".ndjson", ".json")
_NO_ROW = re.compile(r"\s*|```\w*")  # a table may be pasted with its code fence
_NO_VALUE = {"NaN", "#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}
_NOT_TEXT = (".xlsx", ".xls", ".ods", ".parquet")


class Row(NamedTuple):
    """One example, and the line on which it starts."""

    line: int
    texts: tuple[str, ...]
    label: str | None


def read_table(
    source: Source,
    *,
    texts: int = 1,
    labelled: bool,
    text_columns: Sequence[str] = (),
    label_column: str | None = None,
    encoding: str = "utf-8",
) -> Iterator[Row]:
    """Yield each row's `texts` texts and its label, none of which may be empty if `labelled`.

    Columns are names or numbers from 1; those not given are told from the header or the contents.
    """
    if text_columns and len(text_columns) != texts:
        times = "once" if texts == 1 else f"{texts} times"
        raise SettingsError(f"give --text-column {times}, not for {', '.join(text_columns)}")
    name, extension = name_of(source), extension_of(source)
    if extension in _NOT_TEXT:
        raise DataError(f"{name}: a table must be text; save it as CSV, TSV or JSON Lines")
    lines = dropwhile(lambda pair: _NO_ROW.fullmatch(pair[1]), read_lines(source, encoding))
    if not (first := next(lines, None)):
        return
    wanted = Wanted(texts, labelled, text_columns, label_column)
    if extension in _JSON or first[1].replace(" ", "").startswith('{"'):
        rows = _json_rows(chain([first], lines), name, wanted)
    else:
        records = read_records(
            chain([first], lines), name, wanted.is_name, tabs=extension in (".tsv", ".tab")
        )
        rows = _delimited_rows(_without_footer(records, name), name, wanted)
    for row in rows:
        if labelled and not all(map(str.strip, row.texts)):
            raise DataError(f"{name}:{row.line}: the row has no text")
        if labelled and not row.label:
            raise DataError(f"{name}:{row.line}: the row has no label: {row.texts[0][:40]!r}")
        if labelled and row.label in _NO_VALUE:
            raise DataError(f"{name}:{row.line}: the row has {row.label} in place of a label")
        yield row


def _without_footer(records: Iterator[Record], name: str) -> Iterator[Record]:
    """A row such as `Total,120` waits until another row shows that it is not at the end."""
    sample = list(islice(records, SAMPLE))
    rows = [record.cells for record in sample]
    waiting: list[Record] = []
    yield from sample[:1]
    for record in chain(sample[1:], records):
        waiting.append(record)
        if len(waiting) > SAMPLE or not is_footer(record.cells, rows):
            yield from waiting
            waiting.clear()
    for line, cells in waiting:
        log.warning("%s:%d: skipped %r below the table", name, line, " ".join(cells).strip()[:60])


def _delimited_rows(records: Iterator[Record], name: str, wanted: Wanted) -> Iterator[Row]:
    if not (sample := list(islice(records, SAMPLE))):
        return
    header, sample = _take_header(sample, name, wanted)
    rows = [record.cells for record in sample]
    usual = mode(map(len, rows)) if rows else 0
    width = len(header.cells) if header else usual
    texts, label = choose_columns(
        header.cells if header else None,
        [cells for cells in rows if header or len(cells) == usual],
        wanted,
        f"{name}:{(header or sample[0]).line}",
    )
    if not header and label is not None:
        _doubt_first_row(sample, label, name)
    needed = max([*texts, label or 0] if wanted.labelled else texts) + 1
    last_is_optional = not all(any(cells[width - 1 :]) for cells in rows)
    names = header and list(map(str.casefold, header.cells))
    for line, cells in chain(sample, records):
        if names and list(map(str.casefold, cells)) == names:
            log.warning("%s:%d: skipped a repeat of the header", name, line)
            continue
        # A stray separator pushes the last cell past the last column, where it may be empty.
        shifted = any(cells[width:]) or (last_is_optional and len(cells) > max(width, usual))
        broken = len(cells) < width and cells[-1].startswith('"') and cells[-1].count('"') % 2
        if shifted or broken or len(cells) < needed:
            raise DataError(
                f"{name}:{line}: expected {width} cells, found {len(cells)}: "
                f"{[cell[:30] for cell in cells[:8]]}; a cell can hold the separator or a line "
                "break only in CSV, inside quotes"
            )
        yield _row(line, cells, texts, label)


def _take_header(
    sample: list[Record], name: str, wanted: Wanted
) -> tuple[Record | None, list[Record]]:
    """The header, if there is one, and the data."""
    rows = [record.cells for record in sample]
    index = find_header(rows, wanted)
    if index is None:
        index = guess_header(rows, wanted, f"{name}:{sample[0].line}")
        if index is None:
            return None, sample
        log.warning("%s:%d: taking %.200s as the header", name, sample[index].line, rows[index])
    for line, cells in sample[:index]:
        log.warning("%s:%d: skipped %r above the header", name, line, " ".join(cells).strip()[:60])
    return sample[index], sample[index + 1 :]


def _doubt_first_row(sample: list[Record], label: int, name: str) -> None:
    first, *others = ["".join(record.cells[label : label + 1]) for record in sample]
    if first and repeats(others) and first not in others:
        log.warning(
            "%s:%d: reading this row as data, though its label %r is unlike the next ones; "
            "if it is a header, give its names with --text-column and --label-column",
            *(name, sample[0].line, first),
        )


def _json_rows(lines: Lines, name: str, wanted: Wanted) -> Iterator[Row]:
    filled = ((n, line) for n, line in lines if not _NO_ROW.fullmatch(line))
    objects = ((n, _parse_object(line, f"{name}:{n}")) for n, line in filled)
    sample = list(islice(objects, SAMPLE))
    header = list({key(field): field for _, fields in sample for field in fields}.values())
    if not header:
        raise DataError(f"{name}:{sample[0][0]}: the object has no fields")
    if len(header) > MAX_COLUMNS:
        raise DataError(f"{name}: the objects have over {MAX_COLUMNS:,} fields, the limit")
    keys = list(map(key, header))

    def values(fields: dict[str, object]) -> list[object]:
        by_key = {key(field): value for field, value in fields.items()}
        return [by_key.get(column) for column in keys]

    rows = [list(map(_spell, values(fields))) for _, fields in sample]
    texts, label = choose_columns(header, rows, wanted, f"{name}:{sample[0][0]}")
    needed = [*texts, label] if wanted.labelled and label is not None else texts
    for line, fields in chain(sample, objects):
        found = values(fields)
        for index in needed:
            _check_value(found[index], f"{name}:{line}: the field {header[index]!r}")
        yield _row(line, list(map(_spell, found)), texts, label)


def _parse_object(line: str, where: str) -> dict[str, object]:
    try:
        fields = json.loads(line, parse_int=str, parse_float=str, parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        found = f"{line[:40]!r} ({error.msg}: column {error.colno})"
    except RecursionError:
        found = "one that is nested too deeply"
    else:
        if isinstance(fields, dict):
            return fields
        found = repr(line[:40])
    hint = "; save the table as JSON Lines, not as one array" if line.lstrip()[0] == "[" else ""
    raise DataError(f"{where}: expected a JSON object on each line, found {found}{hint}")


def _check_value(value: object, what: str) -> None:
    if value is None:
        raise DataError(f"{what} is missing or null")
    if isinstance(value, list | dict):
        raise DataError(f"{what} must be a string, found {_spell(value)[:40]}")
    try:
        _spell(value).encode()
    except UnicodeEncodeError as error:
        raise DataError(f"{what} has half a character, {error.object[error.start]!r}") from None


def _spell(value: object) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value)


def _row(line: int, cells: list[str], texts: list[int], label: int | None) -> Row:
    given = cells[label].strip() if label is not None and label < len(cells) else ""
    return Row(line, tuple(cells[index] for index in texts), given or None)
