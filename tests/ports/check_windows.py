"""A host of spar.dll, under Wine, plays as one of libspar.so does. `.ci/ports` builds both."""

import json
import re
import subprocess

import pytest
from frozen import HEADERS
from harness import BUILD, TOP, Spar
from test_interface import prototypes

INSTALLED = TOP / "build-ports/windows-installed"
GAMES = sorted(path.stem for path in TOP.glob("core/games/*/*.c") if path.stem == path.parent.name)


def host(folder, system, *words, status=0):
    program = {
        "linux": [BUILD / "tests/ports_host"],
        "windows": ["wine", INSTALLED / "bin/host.exe"],
    }
    done = subprocess.run([*program[system], *words], cwd=folder, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stderr if status else done.stdout.splitlines()


@pytest.mark.parametrize("game", GAMES)
def test_every_kind_of_agent_gets_linuxs_hashes(tmp_path, game):
    spar = Spar(tmp_path)
    about = spar.json("describe", game)
    spar("train", game, "--steps", 10000, "--out", "t")
    script = spar.write("script.json", {"rules": [{"action": about["actions"][0]}]})
    agents = [script, *about["scripts"], *about["personalities"], "random", "t/net.safetensors"]
    agents += ["mcts:iterations=12", "mcts:iterations=4,net=t/net.safetensors"]
    assert bool(about["personalities"]) == bool(about["plans"])
    ours = host(tmp_path, "linux", game, *agents)
    assert len(ours) == 2 * len(agents)
    assert host(tmp_path, "windows", game, *agents) == ours


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_files_as_windows_names_and_saves_them(tmp_path, encoding):
    spar = Spar(tmp_path)
    rules = [{"if": "at_stake >= 17.5", "action": "hold"}, {"action": "roll", "chance": 0.9}]
    text = json.dumps({"help": "Très prudent", "rules": rules}, indent=1, ensure_ascii=False)
    spar.write("敵 files/inner.json", text.replace("\n", "\r\n").encode(encoding))
    name = spar.write("敵 files/boss.json", {"rules": [{"include": "inner.json"}]})
    names = [name, name.replace("/", "\\"), f"Z:{tmp_path / name}".replace("/", "\\")]
    assert host(tmp_path, "windows", "pig", *names) == 3 * host(tmp_path, "linux", "pig", name)


def test_what_windows_lacks_is_refused_with_its_reason(tmp_path):
    assert "plug-ins load only on Linux" in host(tmp_path, "windows", "pig", "bot.so", status=1)
    assert "gone.json: cannot open" in host(tmp_path, "windows", "pig", "gone.json", status=1)


def test_the_dll_exports_the_public_calls_and_needs_only_windows():
    listing = subprocess.check_output(
        ["x86_64-w64-mingw32-objdump", "-p", INSTALLED / "bin/spar.dll"], text=True
    )
    assert set(re.findall(r"^\t\[ *\d+\] (\w+)$", listing, re.MULTILINE)) == prototypes(HEADERS)
    needed = set(re.findall(r"DLL Name: (\S+)", listing))
    assert needed <= {"KERNEL32.dll", "ADVAPI32.dll", "msvcrt.dll"}
