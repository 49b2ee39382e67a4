"""The one format of models and checkpoints: a safetensors file with a JSON description.

Loading runs no code. A checksum finds damage, and a file is replaced in one step.
"""

import json
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from dcnet.errors import ModelError
from dcnet.nn.graph import Array
from dcnet.text.files import Source
from dcnet.text.writing import replacing

FORMAT = 1
MAX_BYTES = 2**31


@dataclass(frozen=True)
class Stored:
    """A file's contents: the kind of model, plain data that describes it, and named arrays."""

    kind: str
    about: dict[str, Any]
    arrays: dict[str, Array]


def write_model(path: Source, stored: Stored) -> None:
    """Write a file, or leave the old one as it was."""
    text = json.dumps({"kind": stored.kind, "about": stored.about}, separators=(",", ":"))
    arrays = {name: np.ascontiguousarray(array) for name, array in stored.arrays.items()}
    arrays["description"] = np.frombuffer(text.encode(), np.uint8)
    mark = json.dumps({"format": FORMAT, "crc32": _checksum(arrays)})
    # The layout is written here because `safetensors.numpy.save` copies every array twice,
    # which would cost a tenth of a short epoch.
    header: dict[str, Any] = {"__metadata__": {"dcnet": mark}}
    ordered, end = sorted(arrays.items(), key=lambda item: (-item[1].itemsize, item[0])), 0
    for name, array in ordered:
        dtype, place = f"{array.dtype.kind.upper()}{8 * array.itemsize}", [end, end + array.nbytes]
        header[name], end = {"dtype": dtype, "shape": array.shape, "data_offsets": place}, place[1]
    head = json.dumps(header).encode()
    head += b" " * (-len(head) % 8)
    with replacing(path) as stream:
        stream.write(len(head).to_bytes(8, "little") + head)
        stream.writelines(array.data for _, array in ordered)


def read_model(path: Source) -> Stored:
    """Read a file, or say why it cannot be read."""
    return decode_model(model_bytes(path), str(path))


def model_bytes(path: Source) -> bytes:
    """A model file as it is on disk."""
    if not Path(path).is_file():
        raise ModelError(f"{path}: there is no such model file")
    if Path(path).stat().st_size > MAX_BYTES:
        raise ModelError(f"{path}: the file is over {MAX_BYTES:,} bytes, the limit for a model")
    return Path(path).read_bytes()


def decode_model(data: bytes, name: str) -> Stored:
    """The contents of a model file that messages call `name`."""
    try:
        arrays = safetensors.numpy.load(data)
        header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
        mark = json.loads(header["__metadata__"]["dcnet"])
        if mark["format"] != FORMAT:
            raise ModelError(
                f"{name}: the model has format version {mark['format']}, "
                f"and this dcnet reads version {FORMAT}"
            )
        if mark["crc32"] != _checksum(arrays):
            raise ModelError(f"{name}: the model is damaged: its checksum does not match")
        description = json.loads(arrays.pop("description").tobytes())
        return Stored(description["kind"], description["about"], arrays)
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError) as error:
        raise ModelError(f"{name}: not a dcnet model, or cut off or damaged ({error})") from None


def _checksum(arrays: dict[str, Array]) -> int:
    total = 0
    for name, array in sorted(arrays.items()):
        total = zlib.crc32(f"{name}{array.dtype.str}{array.shape}".encode(), total)
        total = zlib.crc32(array.data, total)
    return total
