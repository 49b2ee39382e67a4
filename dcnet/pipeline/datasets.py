"""Where the data sets are, and getting those that are missing."""

import logging
import os
from pathlib import Path
from typing import Literal

from platformdirs import user_cache_path

from dcnet.errors import DataError
from dcnet.pipeline.catalogue import BY_HAND, SETS, VECTORS, DataSet

log = logging.getLogger(__name__)


def data_folder() -> Path:
    """The folder named by `DCNET_DATA`, or else one in the user's cache."""
    return Path(os.environ.get("DCNET_DATA") or user_cache_path("dcnet") / "data")


def data_set(name: str) -> DataSet:
    """The set with this name, among those that can be fetched."""
    if name in BY_HAND:
        raise DataError(
            f"{name} cannot be fetched; docs/data.md says how to make {data_folder() / name}"
        )
    if name not in SETS:
        raise DataError(f"no data set is called {name!r}; there are {', '.join(SETS)}")
    return SETS[name]


def is_present(name: str) -> bool:
    """Whether all of a set's files are in its folder."""
    own = data_set(name)
    return not any(download.missing(data_folder() / own.folder) for download in own.downloads)


def fetch(name: str) -> Path:
    """Download those of a set's files that are missing, and return its folder."""
    own = data_set(name)
    for download in own.downloads:
        download.fetch(data_folder() / own.folder)
    return data_folder() / own.folder


def require(name: str) -> Path:
    """A set's folder. A missing set is fetched, or else the error says how to get it."""
    if name in BY_HAND and (data_folder() / name).is_dir():
        return data_folder() / name
    if not is_present(name):
        if SETS[name].large:
            raise _not_fetched(name)
        # A warning, so that the licence is seen even where logging has not been set up.
        log.warning("fetching %s: %s", name, SETS[name].terms)
    return fetch(name)


def vector_file(size: Literal[50, 100, 300]) -> Path:
    """The word vectors of this size: a subset if there is one, else the official file."""
    if size not in VECTORS:
        raise DataError(f"no vectors have size {size}; there are {', '.join(map(str, VECTORS))}")
    *files, name = VECTORS[size]
    for file in files:
        if (path := data_folder() / SETS[name].folder / file).is_file():
            return path
    raise _not_fetched(name)


def _not_fetched(name: str) -> DataError:
    folder = data_folder() / SETS[name].folder
    return DataError(f"{folder} lacks the {SETS[name].about}; run `dcnet data fetch {name}`")
