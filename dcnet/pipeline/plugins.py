"""A user's Python file of cells, kept as source so that workers without the file can run it."""

import sys
from pathlib import Path
from types import ModuleType
from typing import NamedTuple, Self

from dcnet.text.files import Source


class Plugin(NamedTuple):
    """A file's name and contents."""

    name: str
    source: bytes

    @classmethod
    def read(cls, path: Source) -> Self:
        """The plugin in a file."""
        return cls(str(path), Path(path).read_bytes())

    def run(self) -> None:
        """Run it as a module, which registers the cells that it defines."""
        module = sys.modules["dcnet_plugin"] = ModuleType("dcnet_plugin")
        module.__file__ = self.name
        exec(compile(self.source, self.name, "exec"), vars(module))
