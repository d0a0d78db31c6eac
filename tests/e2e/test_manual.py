"""The manual's links lead somewhere, and its first pages print what they show."""

import csv
import os
import re
import subprocess
import sys

import pytest
from harness import PROGRAM, TOP, read_csv

PAGES = [TOP / "README.md", TOP / "results/README.md", *sorted(TOP.glob("docs/**/*.md"))]
BLOCK = r"```(?P<kind>\w*)\n(?P<body>.*?)```"
EDIT = r"set\s+the\s+value\s+of\s+`(?P<path>\S+)`\s+to\s+(?P<value>\d+)"

# These would take long, so they play fewer seeds than the pages do, and only their form is checked.
SHORTENED = {"./spar run configs/quickstart.json": 2, "./spar tune shrines.json": 100}


def prose(page):
    return re.sub(BLOCK, "", page.read_text(), flags=re.DOTALL)


def links(page):
    """The file and anchor of each link that stays in the project."""
    for target in re.findall(r"\]\(([^)\s]+)\)", prose(page)):
        if "://" not in target:
            file, _, anchor = target.partition("#")
            yield (page.parent / file).resolve() if file else page, anchor


def anchors(page):
    """As GitHub makes them, which numbers a repeated heading."""
    found = set()
    for heading in re.findall(r"^#+ (.*)", prose(page), re.MULTILINE):
        name = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        names = (f"{name}-{count}" if count else name for count in range(len(found) + 1))
        found.add(next(name for name in names if name not in found))
    return found


def test_every_link_and_anchor_resolves():
    broken = [
        f"{page.relative_to(TOP)}: {file}#{anchor}"
        for page in PAGES
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert not broken


def test_the_readme_links_to_every_page():
    assert set(PAGES[2:]) <= {file for file, _ in links(PAGES[0])}


def edit_sheet(file, path, value):
    """Saves it as Excel does in much of Europe."""
    text = file.read_text(encoding="utf-8-sig")
    rows = list(csv.reader(text.splitlines(), delimiter=text[len("parameter")]))
    (row,) = (row for row in rows if row[0] == path)
    row[1] = value
    with open(file, "w", encoding="utf-8-sig", newline="") as out:
        csv.writer(out, delimiter=";").writerows(rows)


def assert_shows(printed, shown):
    """Each line shown begins a printed one, in order, however the columns are spaced."""
    lines = (" ".join(line.split()) for line in printed.splitlines())
    for wanted in (" ".join(line.split()) for line in shown.splitlines()):
        if wanted not in ("", "..."):
            assert any(line.startswith(wanted) for line in lines), f"no '{wanted}' in:\n{printed}"


def without_figures(text):
    return re.sub(r"[-+]?\d[\d,.]*", "N", text)


def follow(page, folder):
    """Runs the `sh` blocks, makes the edits, and finds each `text` block in the last output."""
    (folder / "spar").symlink_to(PROGRAM)
    (folder / "configs").symlink_to(TOP / "configs")
    for step in re.finditer(f"{BLOCK}|{EDIT}", (TOP / "docs" / page).read_text(), re.DOTALL):
        if step["path"]:
            edit_sheet(folder / "numbers.csv", step["path"], step["value"])
        elif step["kind"] == "sh":
            script = step["body"]
            for command, seeds in SHORTENED.items():
                script = script.replace(command, f"{command} --seeds {seeds}")
            is_short = script != step["body"]
            done = subprocess.run(
                ["bash", "-ec", script],
                cwd=folder,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
            expected = 1 if "FAILS" in done.stdout else 4 if "Undecided" in done.stdout else 0
            assert done.returncode == expected, done.stdout
        elif step["kind"] == "text" and is_short:
            first = step["body"].splitlines()[0]
            assert_shows(without_figures(done.stdout), without_figures(first))
        elif step["kind"] == "text":
            assert_shows(done.stdout, step["body"])


@pytest.mark.plain
@pytest.mark.lengthy
def test_the_tutorial(spar):
    follow("tutorial.md", spar.folder)
    assert (spar.folder / "results/quickstart/report.html").exists()


@pytest.mark.plain
def test_rebalancing(spar):
    follow("rebalancing.md", spar.folder)
    tuned = {row["parameter"]: row["value"] for row in read_csv(spar.folder / "tuned.csv")}
    assert tuned["shrine.income"] == "16"
    assert 95 < int(tuned["shrine.price"]) < 130


@pytest.mark.plain
@pytest.mark.lengthy
def test_connecting_an_engine(spar, monkeypatch):
    blocks = dict(reversed(re.findall(BLOCK, (TOP / "docs/engines.md").read_text(), re.DOTALL)))
    spar.write("duel.py", blocks["python"])
    spar.write("duel.json", blocks["json"])
    monkeypatch.setenv("PYTHONPATH", str(TOP / "notebooks"))
    follow("engines.md", spar.folder)
    assert (spar.folder / "results/duel/report.html").exists()


@pytest.mark.plain
@pytest.mark.slow
def test_charting(spar):
    blocks = re.findall(BLOCK, (TOP / "docs/charting.md").read_text(), re.DOTALL)
    script = spar.write("guide.py", "".join(body for kind, body in blocks if kind == "python"))
    subprocess.run(
        [sys.executable, "-W", "error::UserWarning", script],
        cwd=spar.folder,
        env={**os.environ, "MPLBACKEND": "agg", "PYTHONPATH": str(TOP / "notebooks")},
        check=True,
    )
    assert (spar.folder / "prices.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.plain
@pytest.mark.lengthy
def test_training(spar):
    follow("training.md", spar.folder)
    assert (spar.folder / "trained/report.html").exists()
