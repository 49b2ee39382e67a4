"""Checking that plain data, as JSON gives it, has the shape that its reader expects."""

import re
from typing import Any


def fits(data: Any, shape: Any) -> bool:
    """Whether `data` has this shape.

    A shape is a type; a pattern for a string; `[shape]` for a list; a tuple of shapes for a list
    of that length; `{str: shape}` for a table; or `{name: shape, ...}` for just those fields.
    """
    if isinstance(shape, type):
        return type(data) is shape
    if isinstance(shape, re.Pattern):
        return isinstance(data, str) and bool(shape.fullmatch(data))
    if isinstance(shape, tuple):
        return isinstance(data, list) and len(data) == len(shape) and all(map(fits, data, shape))
    if type(data) is not type(shape):
        return False
    if isinstance(shape, dict) and str not in shape:
        return data.keys() == shape.keys() and all(fits(data[name], shape[name]) for name in shape)
    items, inner = (data.values(), shape[str]) if isinstance(shape, dict) else (data, shape[0])
    if isinstance(inner, type):  # a vocabulary is long, and this is many times as quick
        return set(map(type, items)) <= {inner}
    return all(fits(item, inner) for item in items)
