"""Finds the user's own modules that a pickle refers to by name."""

import dis
import io
import os
import sys
import sysconfig
import types
from collections.abc import Iterator
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

import cloudpickle

from ._home import PACKAGE


def is_local(path: str) -> bool:
    """Whether it is neither installed nor spar's own."""
    real = Path(path).resolve()
    installed = [sysconfig.get_path(key) for key in ("stdlib", "platstdlib", "purelib", "platlib")]
    if {"site-packages", "dist-packages"} & set(real.parts):
        return False
    return not any(real.is_relative_to(Path(top).resolve()) for top in [*installed, str(PACKAGE)])


def _imports(code: types.CodeType) -> Iterator[str]:
    module = ""
    for instruction in dis.get_instructions(code):
        if instruction.opname == "IMPORT_NAME":
            module = instruction.argval
            yield module
        elif instruction.opname == "IMPORT_FROM":
            yield f"{module}.{instruction.argval}"


class _Recorder(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(io.BytesIO())
        self.names: set[str] = set()

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, types.ModuleType):
            self.names.add(value.__name__)
        elif isinstance(value, types.CodeType):
            self.names.update(_imports(value))
        elif isinstance(module := getattr(value, "__module__", None), str):
            self.names.add(module)
        return super().reducer_override(value)


def _files(name: str) -> Iterator[str]:
    """Of the module and the packages that hold it. It imports none of them."""
    parts = name.split(".")
    places = None
    for count, part in enumerate(parts, 1):
        if module := sys.modules.get(".".join(parts[:count])):
            file, places = getattr(module, "__file__", None), getattr(module, "__path__", None)
        elif spec := PathFinder.find_spec(part, places):
            file, places = spec.origin, spec.submodule_search_locations
        else:
            return
        if file:
            yield os.path.abspath(file)
        if not places:
            return


def local_modules(value: object) -> set[str]:
    """Their files. spar itself goes on to what those import."""
    recorder = _Recorder()
    recorder.dump(value)
    # What is in the main module is pickled whole.
    files = {file for name in recorder.names - {"__main__"} for file in _files(name)}
    return set(filter(is_local, files))
