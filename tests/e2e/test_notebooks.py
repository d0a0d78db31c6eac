"""Every notebook runs from top to bottom and reaches its answer, and so does the guide."""

import os
import re
import subprocess
import sys

import nbformat
import pytest
from harness import TOP
from nbclient import NotebookClient

pytestmark = [pytest.mark.plain, pytest.mark.slow]

ANSWERS = {
    "1-first-look": r"mcts\S+ leads with .*\nIt clearly beats: \w+, \w+, \w+\.",
    "2-sweep-and-patch": r"The claim 'an even bet': (holds|undecided)",
    "3-is-my-agent-stronger": r"verdict on Pace, after \d+ seeds: stronger",
    "4-what-is-each-option-worth": r"flak .* needed",
}


@pytest.fixture(autouse=True)
def package(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(TOP / "notebooks"))
    monkeypatch.delenv("MPLBACKEND", raising=False)


@pytest.mark.parametrize("file", sorted(TOP.glob("notebooks/*.ipynb")), ids=lambda file: file.stem)
def test_a_notebook_makes_its_run_draws_it_and_answers_its_question(spar, file):
    notebook = nbformat.read(file, as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs or cell.execution_count for cell in cells)
    client = NotebookClient(notebook, resources={"metadata": {"path": spar.folder}})
    client.create_kernel_manager().transport = "ipc"
    client.km.ip = str(spar.folder.parent / "kernel")
    client.execute(cleanup_kc=True)
    outputs = [output for cell in cells for output in cell.outputs]
    printed = "".join(output.get("text", "") for output in outputs)
    assert re.search(ANSWERS[file.stem], printed), printed
    assert "Warning" not in printed
    assert sum("image/png" in output.get("data", {}) for output in outputs) >= 2
    # A progress bar is emptied when its run ends.
    assert any(output.get("data", {}).get("text/html") == "" for output in outputs)


def test_the_guide_runs(spar):
    blocks = re.findall(r"```python\n(.*?)```", (TOP / "docs/python.md").read_text(), re.DOTALL)
    script = spar.write("guide.py", "".join(blocks))
    done = subprocess.run(
        [sys.executable, "-W", "error::UserWarning", script],
        cwd=spar.folder,
        env={**os.environ, "MPLBACKEND": "agg"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert len(blocks) >= 5
