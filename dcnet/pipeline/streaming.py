"""The one streaming path: any number of items, a bounded batch at a time."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from dcnet.errors import DataError, SettingsError

T = TypeVar("T")


def batches(
    items: Iterable[T], words: Callable[[T], int], budget: float, size: int | None = None
) -> Iterator[list[T]]:
    """Runs of items that end on reaching `budget` words, or `size` items.

    If the input turns out to be faulty, the items before the fault still come out.
    """
    if size is not None and size < 1:
        raise SettingsError(f"batch_size must be at least 1, not {size}")
    batch: list[T] = []
    total = 0
    try:
        for item in items:
            batch.append(item)
            total += words(item) or 1
            if total >= budget or len(batch) == size:
                yield batch
                batch, total = [], 0
    except DataError:
        if batch:
            yield batch
        raise
    if batch:
        yield batch
