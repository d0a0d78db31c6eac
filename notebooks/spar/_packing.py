"""Stores a Python agent in a file, so that spar's processes can play it, now and in a replay."""

import hashlib
import inspect
import os
import pickle
import pickletools
import re
import sys
import tempfile
from pathlib import Path
from typing import Any

import cloudpickle

from ._agent import Agent, AgentSource
from ._errors import SparError
from ._home import PACKAGE
from ._modules import is_local, local_modules


def is_agent(value: object) -> bool:
    return isinstance(value, Agent) or (isinstance(value, type) and issubclass(value, Agent))


def _digest(packed: bytes) -> str:
    """The same for the same code and data in a later kernel, so that its run can be continued.

    A pickle also holds a random id for each class, and the kernel's process id in file names."""
    ids = getattr(cloudpickle.cloudpickle, "_DYNAMIC_CLASS_TRACKER_BY_ID", {})
    digest = hashlib.sha256()
    for operation, value, _ in pickletools.genops(packed):
        if isinstance(value, str):
            value = "" if value in ids else re.sub(r"/ipykernel_\d+/", "/", value)
        if operation.name != "FRAME":
            digest.update(repr((operation.code, value)).encode(errors="replace"))
    return digest.hexdigest()[:16]


def _sources(kind: type) -> set[str]:
    """The files of a class and its bases count in the fingerprint even if they are installed."""
    modules = [sys.modules.get(base.__module__) for base in kind.__mro__ if base is not Agent]
    own = [module for module in modules if module and module.__name__ not in ("__main__", "abc")]
    return {file for module in own if (file := getattr(module, "__file__", None))}


def _code(source: AgentSource, kind: type) -> list[str]:
    """The modules that are stored by name, and the folders in which to find what they import."""
    files = sorted(_sources(kind) | local_modules(source))
    places = dict.fromkeys(os.path.abspath(entry) for entry in sys.path)
    folders = [place for place in places if os.path.isdir(place) and is_local(place)]
    return [*files, *folders] if files else []


def _store(source: AgentSource, folder: Path) -> Path:
    packed = cloudpickle.dumps(source)
    places = [os.path.abspath(entry) for entry in sys.path]
    path = folder / f"{_digest(cloudpickle.dumps((places, source)))}.pickle"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=folder, delete=False) as file:
            file.write(pickle.dumps(places) + packed)
        os.replace(file.name, path)
    return path


def pack(source: AgentSource, folder: Path) -> dict[str, Any]:
    """The entry for a tournament file."""
    kind = source if isinstance(source, type) else type(source)
    name = source.name or kind.__name__
    if inspect.isabstract(kind):
        raise SparError(f"the agent {name} needs a method act(self, view)")
    try:
        stored = _store(source, folder.resolve())
    except (TypeError, pickle.PicklingError) as error:
        raise SparError(
            f"the agent {name} cannot be sent to another process ({error}); "
            "make that object in its start method"
        ) from error
    # A fixed hash seed gives a set of names one order in every process.
    command = ["env", "PYTHONHASHSEED=0", sys.executable, str(PACKAGE / "_launch.py")]
    command += [str(stored), *_code(source, kind)]
    options = {"command": command, "repeatable": source.repeatable}
    if source.ban:
        options["ban"] = source.ban
    return {"name": name, "type": "external", "options": options}
