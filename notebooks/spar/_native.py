"""Loads the extension, on first use: runs, results and engines have no need of it."""

from __future__ import annotations

import functools
import hashlib
import importlib.util
import os
import sys
from types import ModuleType
from typing import TYPE_CHECKING

from ._errors import SparError
from ._home import PACKAGE, home

if TYPE_CHECKING:
    from ._libspar import Registry


@functools.cache
def extension() -> ModuleType:
    """It lies with the rest of the build, which in a checkout is outside the package."""
    path = home().extension
    spec = importlib.util.spec_from_file_location("spar._libspar", path)
    if not (spec and path.is_file()):
        raise SparError(
            f"the build in {path.parent} has no Python extension: install Python's headers "
            "(python3-dev) and run `./spar list`, or run `pip install .`"
        )
    try:
        module = importlib.util.module_from_spec(spec)
    except ImportError as error:
        raise SparError(f"cannot load libspar (it needs system libraries): {error}") from None
    if hashlib.sha256((PACKAGE / "_libspar.pyi").read_bytes()).hexdigest() != module.STUB_SHA256:
        raise SparError(f"{path} is for another version of this package; build it again")
    return sys.modules.setdefault(spec.name, module)


def is_lua(path: str) -> bool:
    return path.lower().endswith(".lua")


def _content(path: str) -> int | None:
    try:
        with open(path, "rb") as file:
            return hash(file.read())
    except OSError:
        return None


@functools.cache
def _registry(plugins: tuple[str, ...], contents: tuple[int | None, ...]) -> Registry:
    made: Registry = extension().new_registry(tuple(map(os.fsencode, plugins)))
    return made


def registry(plugins: tuple[str, ...]) -> Registry:
    """One for each build of the plug-ins."""
    # A game in Lua is read afresh, since any file or sheet that it requires may have changed.
    load = _registry.__wrapped__ if any(map(is_lua, plugins)) else _registry
    return load(plugins, tuple(map(_content, plugins)))
