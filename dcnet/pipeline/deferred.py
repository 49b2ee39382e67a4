"""The parts of a result that are computed only if they are used."""

from functools import partial
from typing import Any


class Deferred(partial[Any]):
    """A call yet to be made. A pickle or a deep copy holds its value, and not the model."""

    def __reduce__(self) -> tuple[Any, ...]:
        return partial, (_given, self())


def _given(value: Any) -> Any:
    return value
