"""Writing a file without harm to what is there."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from dcnet.errors import SettingsError
from dcnet.text.files import Source, is_source, is_stream

STDIN, STDOUT = 0, 1


def check_output(output: Source, inputs: Iterable[object]) -> None:
    """Refuse, before any work is done, an output that cannot be written or is one of the inputs.

    `-` is standard output or input, which the shell may have turned to a file.
    """
    if output != "-" and (cause := _obstacle(Path(output))):
        raise SettingsError(f"{output}: cannot be written, as {cause}")
    for source in filter(is_source, inputs):
        if same_file(STDOUT if output == "-" else output, STDIN if source == "-" else source):
            name = source if output == "-" else output
            raise SettingsError(f"{name}: the output would overwrite an input; choose another path")


def same_file(first: Source | int, second: Source | int) -> bool:
    """Whether two paths or descriptors lead to one regular file, by whatever links."""
    try:
        status = os.stat(first)  # noqa: PTH116 (a Path cannot be a descriptor)
        return stat.S_ISREG(status.st_mode) and os.path.samestat(status, os.stat(second))  # noqa: PTH116
    except OSError:
        return False


@contextmanager
def replacing(path: Source) -> Iterator[IO[bytes]]:
    """Write a draft and rename it, so that a failure at any moment leaves the old file whole.

    A path has one name for its draft, so the next writer clears away what a killed one left.
    """
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name}.part")
    try:
        with Path(path).open("wb") if is_stream(Path(path)) else _drafting(draft, target) as stream:
            yield stream
    except OSError as error:
        if error.errno and error.filename in (None, str(draft)):
            error.filename = os.fspath(path)
        raise


@contextmanager
def _drafting(draft: Path, target: Path) -> Iterator[IO[bytes]]:
    draft.unlink(missing_ok=True)
    stream = draft.open("x+b")
    held = os.fstat(stream.fileno())

    def is_ours() -> bool:
        return draft.exists() and os.path.samestat(held, draft.stat())

    try:
        with stream:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield stream
            stream.seek(0)
            if not is_ours():  # a later writer of the path has cleared it away
                with _drafting(draft.with_suffix(f".{os.urandom(4).hex()}.part"), target) as again:
                    again.writelines(stream)
                return
        draft.replace(target)
    except BaseException:
        if is_ours():
            draft.unlink()
        raise


def _obstacle(path: Path) -> str | None:
    folder = path.resolve().parent
    if path.is_dir():
        return "it is a folder"
    if path.exists() and not os.access(path, os.W_OK):
        return "it is read-only"
    if is_stream(path):
        return None
    if not folder.is_dir():
        return "its folder does not exist"
    return None if os.access(folder, os.W_OK) else "its folder is read-only"
