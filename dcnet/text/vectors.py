"""Word vectors in the text formats of GloVe and word2vec: a word and its numbers on each line."""

import logging
import re
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import chain, islice, takewhile

import numpy as np
from numpy.typing import NDArray

from dcnet.errors import DataError
from dcnet.text.files import SAMPLE, EncodingError, Source, name_of, read_lines

log = logging.getLogger(__name__)

_HEADER = re.compile(r"\s*([0-9]{1,18})\s+([0-9]{1,18})")
_FIELD = re.compile(r"[^ ]+")
_BLOCK = 1_000  # lines whose numbers are parsed in one call
_TEXT_ONLY = "vectors must be text, so a binary word2vec or fastText file needs converting first"


@dataclass(frozen=True)
class Vectors:
    """Distinct words in the order of their file; row `i` of `matrix` belongs to `words[i]`."""

    words: list[str]
    matrix: NDArray[np.float32]  # (words, size)


def read_vectors(
    source: Source, encoding: str = "utf-8", *, limit: int | None = None, keep: Container[str] = ()
) -> Vectors:
    """The first `limit` words, and later ones that are in `keep` as written or in lower case.

    Of a word's entries the first counts. The numbers of a word that is left out are not checked.
    """
    name = name_of(source)
    lines = _lines(source, encoding)
    sample = list(islice(lines, SAMPLE))
    header = _HEADER.fullmatch(sample[0][1]) if sample else None
    size = _size(sample[bool(header) :], int(header[2]) if header else None, name)

    words: dict[str, None] = {}
    values = bytearray()  # grows in place, where joining arrays would need twice the memory
    block: dict[int, str] = {}
    repeats = left_out = 0
    for number, word, numbers in _entries(chain(sample[bool(header) :], lines), size, name):
        if word in words:
            repeats += 1
        elif limit is None or len(words) < limit or word in keep or word.lower() in keep:
            words[word] = None
            block[number] = numbers
            if len(block) == _BLOCK:
                values += _parse(block, size, name)
                block.clear()
        elif keep:
            left_out += 1
        else:
            break
    else:
        entries = len(words) + repeats + left_out
        if header and int(header[1]) != entries:
            raise DataError(
                f"{name}:1: the header promises {int(header[1]):,} vectors, but the file has "
                f"{entries:,}" + ("; is it cut off?" if entries < int(header[1]) else "")
            )
    values += _parse(block, size, name)
    if repeats:
        log.info("%s: %d entries repeat a word; the first of each is used", name, repeats)
    return Vectors(list(words), np.frombuffer(values, np.float32).reshape(len(words), size))


def _lines(source: Source, encoding: str) -> Iterator[tuple[int, str]]:
    try:
        for number, line in read_lines(source, encoding):
            if stripped := line.replace("\t", " ").rstrip(" "):
                yield number, stripped
    except EncodingError as error:  # its advice is wrong here: --encoding is for the data alone
        raise DataError(f"{str(error).rpartition(';')[0]}; {_TEXT_ONLY}") from None


def _size(sample: list[tuple[int, str]], declared: int | None, name: str) -> int:
    """How many numbers most of the first lines end in; a word such as `route 66` adds one."""
    if not sample:
        raise DataError(f"{name}: the file has no word vectors in it")
    counts = Counter(_count_numbers(line) for _, line in sample)
    size = max(counts, key=lambda count: (counts[count], count == declared))
    number, line = sample[0]
    if not size:
        hint = "" if line.isprintable() else f"; {_TEXT_ONLY}"
        raise DataError(
            f"{name}:{number}: expected a word and its numbers, separated by spaces, "
            f"found {line[:40]!r}{hint}"
        )
    if declared is not None and declared not in counts:
        raise DataError(
            f"{name}:{number}: expected {declared} numbers as the header says, found {size}"
        )
    return declared or size


def _entries(
    lines: Iterator[tuple[int, str]], size: int, name: str
) -> Iterator[tuple[int, str, str]]:
    """Yield each line's number, its word and its last `size` fields."""
    for number, line in lines:
        word, _, numbers = line.partition(" ")
        if not word or not numbers or line.count(" ") != size:
            fields = _FIELD.findall(line)
            # One number may end a word, as in `route 66`; more are a vector of another size.
            if not size <= _count_numbers(line) <= size + 1:
                raise _wrong_size(line, size, f"{name}:{number}")
            word, numbers = " ".join(fields[:-size]), " ".join(fields[-size:])
        yield number, word, numbers


def _parse(block: dict[int, str], size: int, name: str) -> bytes:
    """The numbers on the given lines as 32-bit floats."""
    if not block:
        return b""
    try:
        matrix = np.loadtxt(block.values(), np.float32, delimiter=" ", comments=None, ndmin=2)
    except ValueError:
        if len(block) > 1:  # to find the line at fault
            return b"".join(_parse({number: block[number]}, size, name) for number in block)
        [(number, numbers)] = block.items()
        fields = _FIELD.findall(numbers)
        stray = next((field for field in fields if not _is_number(field)), numbers)
        found = len(fields) if len(fields) != size else repr(stray[:40])
        raise DataError(f"{name}:{number}: expected {size} numbers, found {found}") from None
    if not np.isfinite(matrix).all():
        row, column = np.argwhere(~np.isfinite(matrix))[0]
        number, numbers = list(block.items())[row]
        found = repr(numbers.split(" ")[column][:40])
        raise DataError(f"{name}:{number}: expected a finite 32-bit number, found {found}")
    return matrix.tobytes()


def _wrong_size(line: str, size: int, where: str) -> DataError:
    found = _count_numbers(line)
    return DataError(f"{where}: expected a word and {size} numbers, found {found}: {line[:40]!r}")


def _count_numbers(line: str) -> int:
    """How many numbers the line ends in, its first field being a word whatever it looks like."""
    return len(list(takewhile(_is_number, _FIELD.findall(line)[:0:-1])))


def _is_number(field: str) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True
