"""Fetching a file, or named members of an archive, so that each arrives whole or not at all."""

import errno
import hashlib
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import IO
from urllib.request import urlopen

from tqdm import tqdm

from dcnet.errors import DataError
from dcnet.text.writing import replacing

TIMEOUT = 60.0  # seconds of silence from a server
_BLOCK = 2**16
_NO_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EFBIG  # which fetching by hand would not cure
_FAILURES = OSError, EOFError, HTTPException, tarfile.TarError, zipfile.BadZipFile, zlib.error


@dataclass(frozen=True)
class Download:
    """A `.zip`, a `.tar.gz` or a plain file, and the members wanted from it.

    Each member has its SHA-256, if that is known. It is saved under the last part of its name.
    """

    url: str
    members: Mapping[str, str | None]

    def missing(self, folder: Path) -> list[str]:
        """The members that are not in `folder`."""
        return [member for member in self.members if not _place(folder, member).is_file()]

    def fetch(self, folder: Path) -> None:
        """Put the missing members in `folder`."""
        if not self.missing(folder):
            return
        try:
            folder.mkdir(parents=True, exist_ok=True)
            # The file has no name, so even a killed process leaves no part of it behind.
            with TemporaryFile(dir=folder) as received:
                self._receive(received)
                for member in self.missing(folder):
                    with self._open(received, member) as source:
                        _save(source, _place(folder, member), self.members[member])
        except (DataError, *_FAILURES) as error:
            if isinstance(error, OSError) and error.errno in _NO_ROOM:
                raise OSError(error.errno, error.strerror, str(folder)) from None
            cause = " ".join(str(getattr(error, "reason", error)).split())
            raise DataError(
                f"cannot fetch {self.url} ({cause}); download it by hand and put "
                f"{', '.join(_place(folder, m).name for m in self.missing(folder))} in {folder}"
            ) from error

    def _receive(self, file: IO[bytes]) -> None:
        with urlopen(self.url, timeout=TIMEOUT) as response:
            name, size = PurePosixPath(self.url).name, response.length
            with tqdm(desc=name, total=size, unit="B", unit_scale=True, disable=None) as bar:
                while block := response.read(_BLOCK):
                    bar.update(file.write(block))
        if size and file.tell() < size:  # reading in blocks does not notice an early end
            raise DataError(f"the connection closed after {file.tell()} of {size} bytes")

    @contextmanager
    def _open(self, file: IO[bytes], member: str) -> Iterator[IO[bytes]]:
        """Only a member's bytes are read: an archive has no say in where anything is written."""
        file.seek(0)
        absent = DataError(f"the archive has no file {member}")
        if self.url.endswith(".zip"):
            with zipfile.ZipFile(file) as zipped:
                if member not in zipped.namelist():
                    raise absent
                yield zipped.open(member)
        elif self.url.endswith(".tar.gz"):
            with tarfile.open(fileobj=file, mode="r:gz") as tar:
                found = (tar.extractfile(e) for e in tar if e.isfile() and e.name == member)
                if (source := next(found, None)) is None:
                    raise absent
                yield source
        else:
            yield file


def _place(folder: Path, member: str) -> Path:
    return folder / PurePosixPath(member).name


def _save(source: IO[bytes], path: Path, checksum: str | None) -> None:
    digest = hashlib.sha256()
    with replacing(path) as target:
        while block := source.read(_BLOCK):
            digest.update(block)
            target.write(block)
        if checksum and digest.hexdigest() != checksum:
            raise DataError(f"{path.name} is not the version expected: its checksum differs")
