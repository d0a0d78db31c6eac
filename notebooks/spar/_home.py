"""Finds the compiled spar that belongs to this package."""

import functools
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ._errors import SparError

PACKAGE = Path(__file__).resolve().parent
CHECKOUT = PACKAGE.parent.parent
EXTENSION = "_libspar.abi3.so"
StrPath = str | os.PathLike[str]


class Home(NamedTuple):
    program: Path
    extension: Path
    configs: Path
    include: Path


def _installed(package: Path) -> Home:
    top = package / "_install"
    return Home(
        top / "bin/spar", top / "lib" / EXTENSION, top / "share/spar/configs", top / "include"
    )


def _built(build: Path) -> Home:
    return Home(build / "spar", build / EXTENSION, CHECKOUT / "configs", CHECKOUT / "core/include")


def _candidates() -> Iterator[Home]:
    yield _installed(PACKAGE)
    if os.environ.get("SPAR_BUILD"):
        yield _built(Path(os.environ["SPAR_BUILD"]).resolve())
        return
    yield _built(CHECKOUT / "build")
    # A notebook that lies beside the source imports that, and so does an editable install.
    for entry in sys.path:
        yield _installed(Path(entry, "spar").resolve())


@functools.cache
def home() -> Home:
    for candidate in _candidates():
        if candidate.program.is_file():
            return candidate
    build = os.environ.get("SPAR_BUILD") or CHECKOUT / "build"
    raise SparError(f"spar is not built in {build}: run `./spar list` or `pip install .`")


def path(name: str) -> Path:
    """Where a shipped file or folder lies: `configs`, `include`, or a path within them."""
    first, _, rest = name.partition("/")
    folders = {"configs": home().configs, "include": home().include}
    if first not in folders or not (folders[first] / rest).exists():
        raise SparError(f"spar ships no {name!r}; try configs/quickstart.json, configs or include")
    return folders[first] / rest
