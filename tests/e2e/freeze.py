"""Writes this release's folder in tests/frozen, and a copy of the headers if they are new."""

import argparse
import json
import re
import shutil
import sys
import tempfile
from pathlib import Path

import public_names
import samples
import saves
from frozen import FROZEN, HEADERS, INTERFACES
from harness import TOP, Spar


def defined(headers, name):
    return re.search(rf'#define {name} "?([\d.]+)', (headers / "spar/base.h").read_text())[1]


def freeze_interface(version):
    """The headers of an interface are those of the first release that had it."""
    folder = FROZEN / f"interface{defined(HEADERS, 'SPAR_ABI_VERSION')}"
    if not folder.exists():
        shutil.copytree(INTERFACES[-1], folder)
    elif defined(folder, "SPAR_VERSION") != version:
        return folder
    shutil.rmtree(folder / "spar")
    shutil.copytree(HEADERS / "spar", folder / "spar")
    return folder


def trim(folder):
    """Leaves out pages, the runs inside studies, and every path of this machine."""
    for inner in [folder / "scratch", *folder.glob("audit/*/"), *folder.glob("tuning/*/")]:
        if inner.is_dir():
            shutil.rmtree(inner)
    for page in folder.rglob("*.html"):
        page.unlink()
    for file in folder.rglob("run.json"):
        record = json.loads(file.read_text())
        if "sources" in record:
            sources = record["sources"]
            sources["plugins"] = [Path(path).name for path in sources["plugins"]]
            sources["agents"] = [{"folder": "."} for _ in sources["agents"]]
        file.write_text(json.dumps(record) + "\n")
    for file in [*folder.rglob("run.json"), *folder.glob("recordings/*")]:
        file.write_text(file.read_text().replace(str(folder), "."))
    for file in filter(Path.is_file, folder.rglob("*")):
        if any(bytes(path) in file.read_bytes() for path in (folder, TOP)):
            sys.exit(f"{file.relative_to(folder)} holds a path of this machine")


def main():
    parser = argparse.ArgumentParser("tests/frozen/freeze", description=__doc__)
    parser.add_argument("--again", action="store_true", help="replace it, if it is not out yet")
    again = parser.parse_args().again
    version = defined(HEADERS, "SPAR_VERSION")
    target = FROZEN / version
    if target.exists() and not again:
        sys.exit(f"{version} is frozen. Raise SPAR_VERSION, or add --again if it is not out yet.")
    with tempfile.TemporaryDirectory() as work:
        spar = Spar(Path(work).resolve())
        if spar("--version").stdout.split()[-1] != version:
            sys.exit(f"{spar.program} is not version {version}: build it first.")
        printed = samples.write_commands(spar)
        samples.write_studies_and_own_games(spar)
        samples.write_saves(spar, freeze_interface(version))
        saves.write_matches(spar)
        spar.write("names.txt", public_names.to_text(public_names.gather(spar, printed)))
        trim(spar.folder)
        shutil.rmtree(target, ignore_errors=True)
        target.mkdir()
        for entry in spar.folder.iterdir():
            shutil.move(entry, target)
    print(f"Wrote {target.relative_to(TOP)}.")


if __name__ == "__main__":
    main()
