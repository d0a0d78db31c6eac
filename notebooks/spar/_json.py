"""JSON for spar, from the values that analysts have at hand."""

import json
import os
from collections.abc import Callable, Mapping
from typing import Any

from ._errors import SparError


def plain(value: Any) -> Any:
    """Paths, ranges, mappings, and numpy's and pandas' numbers and arrays."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, range):
        return list(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} has no JSON form")


def dumps(value: Any, convert: Callable[[Any], Any] = plain) -> str:
    try:
        return json.dumps(value, default=convert, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise SparError(f"cannot give that to spar: {error}") from error
