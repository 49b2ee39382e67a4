"""Reading text as a stream."""

import codecs
import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, TypeGuard

from dcnet.errors import DataError, SettingsError
from dcnet.text.limits import MAX_LINE

Source = str | os.PathLike[str]  # a path, which may end in .gz, or "-" for standard input
Lines = Iterable[tuple[int, str]]  # each with its number

SAMPLE = 100  # lines or rows from which a file's layout is told


class EncodingError(DataError):
    """Bytes that are not text in the encoding given. The advice comes last, after a `;`."""


def is_source(value: object) -> TypeGuard[Source]:
    """Whether `value` names a file."""
    return isinstance(value, str | os.PathLike)


def parts_of(data: Source | Iterable[Any] | None) -> list[Any]:
    """Data that may be one file, or many files and examples, as a list."""
    if data is None:
        return []
    return [data] if isinstance(data, str | os.PathLike) else list(data)


def is_stream(source: Source) -> bool:
    """Whether this is standard input, a pipe or a device, and so cannot be read twice."""
    return source == "-" or (Path(source).exists() and not Path(source).is_file())


def name_of(source: Source) -> str:
    """What messages call the source."""
    return "<stdin>" if source == "-" else os.fspath(source)


def extension_of(source: Source) -> str:
    """The lower-case extension, looking through `.gz`."""
    return Path(os.fspath(source).lower().removesuffix(".gz")).suffix


def read_text(source: Source, encoding: str = "utf-8") -> Iterator[str]:
    """Yield the text in pieces as it arrives, without a BOM and with `\\n` for every line end."""
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)  # unlike `codecs`, this refuses such as `hex`
    except LookupError:
        raise SettingsError(f"unknown --encoding {encoding!r}; try cp1252 or utf-16") from None
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
    size, line, started = 0, 1, False
    try:
        with _open(source) as stream:
            while True:
                data = stream.read1(1 << 16)
                size += len(data)
                piece = decoder.decode(data, final=not data)
                if piece:
                    yield piece if started else piece.removeprefix("\ufeff")
                    line, started = line + piece.count("\n"), True
                if not data:
                    return
    except UnicodeDecodeError as error:
        line += error.object.count(b"\n", 0, error.start)
        raise EncodingError(
            f"{name_of(source)}:{line}: byte {size - len(error.object) + error.start} is not "
            f"valid {encoding}; name the file's encoding with --encoding, such as cp1252 or utf-16"
        ) from None
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        raise DataError(f"{name_of(source)}: {getattr(error, 'strerror', '') or error}") from None


def read_lines(source: Source, encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
    """Yield each line without its line end, numbered from 1."""
    return split_lines(read_text(source, encoding), name_of(source))


def split_lines(pieces: Iterable[str], name: str) -> Iterator[tuple[int, str]]:
    """Yield the numbered lines in the pieces of a text that messages call `name`."""
    number, size = 1, 0
    open_line: list[str] = []
    for piece in pieces:
        lines = piece.split("\n")
        open_line.append(lines[0])
        if (size := size + len(lines[0])) > MAX_LINE:
            raise DataError(f"{name}:{number}: the line is over {MAX_LINE:,} characters")
        if len(lines) > 1:
            lines[0], open_line = "".join(open_line), [lines.pop()]
            if "\ufeff" in piece or "\ufeff" in lines[0]:  # where files with a BOM were joined
                lines = [line.removeprefix("\ufeff") for line in lines]
            yield from enumerate(lines, number)
            number, size = number + len(lines), len(open_line[0])
    if last := "".join(open_line).removeprefix("\ufeff"):
        yield number, last


def _open(source: Source) -> AbstractContextManager[Any]:
    if source == "-":
        return nullcontext(sys.stdin.buffer)
    return gzip.open(source) if Path(source).suffix.lower() == ".gz" else Path(source).open("rb")
