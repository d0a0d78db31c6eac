"""pip installs spar from a wheel and from a git URL, to work with no checkout."""

import os
import shutil
import subprocess
import sys
import venv

import pytest
from harness import TOP, Spar, read_csv
from test_guides import copy_project, shell

pytestmark = pytest.mark.builds

USE = """
import spar

class First(spar.Agent):
    def act(self, view):
        return view.sample().legal_actions()[0]

results = spar.load("results/quickstart")
assert len(results.standings) == 5
spar.plot.standings(results).figure.savefig("standings.png")
mine = spar.run({"game": "ours", "plugins": ["ours.so"], "agents": [First, "random"], "seeds": 2})
assert set(mine.matches.status) == {"ok"}
assert "site-packages" in spar.__file__
"""


@pytest.fixture
def source(tmp_path, monkeypatch):
    """A copy of the project. Built from one folder down, its files are in any compiler cache."""
    (tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))
    monkeypatch.setenv("CCACHE_BASEDIR", str(tmp_path))
    # Python's own choice is the same compiler by another name, which the cache would not know.
    monkeypatch.setenv("CC", os.environ.get("CC", "cc"))
    monkeypatch.setenv("SKBUILD_BUILD_DIR", "build-wheel")
    monkeypatch.setenv("PIP_DISABLE_PIP_VERSION_CHECK", "1")
    for name in ("SPAR_BUILD", "PYTHONPATH"):
        monkeypatch.delenv(name, raising=False)
    return copy_project(tmp_path / "source")


def pip(*arguments, status=0):
    done = subprocess.run([sys.executable, "-m", "pip", *arguments], capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def install(spar, source, *arguments):
    """Into a new environment. Then the source goes, and the quickstart is played."""
    home = spar.folder / "an environment"
    venv.create(home, symlinks=True)
    pip("--python", home / "bin/python", "install", "--no-compile", *arguments)
    shutil.rmtree(source)
    path = f"{home}/bin:{os.environ['PATH']}"
    shell('spar run "$(spar-path configs/quickstart.json)" --seeds 3', spar.folder, PATH=path)
    spar("run", TOP / "configs/quickstart.json", "--seeds", 3, "--out", "ours")
    theirs = read_csv(spar.folder / "results/quickstart/matches.csv")
    assert theirs == read_csv(spar.folder / "ours/matches.csv")
    return Spar(spar.folder, home / "bin/spar"), path


def test_a_wheel_works_in_a_clean_environment(spar, source):
    pip("wheel", "--no-deps", "--wheel-dir", spar.folder, source)
    (wheel,) = spar.folder.glob("spar_arena-*-cp310-abi3-linux_*.whl")
    installed, path = install(spar, source, wheel)
    installed("snapshot", "mcts", "old.so")
    installed("new", "game", "ours")
    assert "unknown game" in installed.refusal("play", "nothing")
    spar.write("use.py", USE)
    script = 'cc -shared -fPIC -I"$(spar-path include)" ours.c -o ours.so && python use.py'
    shell(script, spar.folder, PATH=path)
    assert list(spar.folder.glob("*/lib/*/site-packages/spar/py.typed"))


def test_a_git_url_works_in_a_clean_environment(spar, source):
    shell("git -c user.name=test -c user.email=test@example.org commit -qm All", source)
    _, path = install(spar, source, "--no-deps", f"git+{source.as_uri()}")
    script = "import spar; print(spar.Game('pig').new_state().legal_actions())"
    assert shell(f'python -c "{script}"', spar.folder, PATH=path).stdout == "['roll', 'hold']\n"


def test_missing_libraries_are_named_by_their_packages(source, monkeypatch):
    hide = f"-DCMAKE_FIND_ROOT_PATH={source} -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY"
    monkeypatch.setenv("CMAKE_ARGS", hide)
    said = pip("wheel", "--no-deps", "--wheel-dir", source, source, status=1)
    packages = "libjansson-dev libxxhash-dev libcsv-dev libzip-dev libexpat1-dev libutf8proc-dev"
    packages += " libluajit-5.1-dev libstb-dev zlib1g-dev libxlsxwriter-dev libyajl-dev"
    packages += " libmicrohttpd-dev"
    assert f"sudo apt-get install {packages}" in said


def test_only_pip_needs_pythons_headers(spar, source, monkeypatch):
    hide = "-DCMAKE_DISABLE_FIND_PACKAGE_Python=ON"
    targets = shell(f"cmake -G Ninja -B build {hide} && ninja -C build -t targets all", source)
    assert "\nspar: " in targets.stdout
    assert "_libspar" not in targets.stdout
    monkeypatch.setenv("CMAKE_ARGS", hide)
    said = pip("wheel", "--no-deps", "--wheel-dir", source, source, status=1)
    assert "sudo apt-get install python3-dev" in said
