"""Where the data sets are."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def data_folder() -> Path:
    """The folder named by `DCNET_DATA`, or else one in the user's cache."""
    return Path(os.environ.get("DCNET_DATA") or user_cache_path("dcnet") / "data")
