"""The notebook, in a real kernel, and the code of the manual's page."""

import re
import sys
from pathlib import Path

import nbclient
import nbformat
import netfit
import pytest
from printed import python
from support import DATA, ROOT

NOTEBOOK = ROOT / "examples" / "three-novels.ipynb"


def test_the_notebook_is_stored_without_outputs():
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)


def test_the_notebook_draws_its_figure(monkeypatch):
    """From the novels if they are there, and else from their shipped measurements."""
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    monkeypatch.setenv("IPYTHONDIR", str(Path("ipython").absolute()))
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    (settings,) = [cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", [])]
    settings.source += f"\nTEXTS, LARGEST, EFFORT = Path({str(DATA / 'texts')!r}), 250, 0.25"
    nbclient.execute(notebook, timeout=800)
    nbformat.write(notebook, "executed.ipynb")

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("\rthree-novels: " in output.get("text", "") for output in outputs)
    assert any("<iframe" in output.get("data", {}).get("text/html", "") for output in outputs)
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert Path("three-novels.pdf").exists()
    found = netfit.load("results/three-novels").table("parameters").query("role == 'free'")
    assert len(found) == 12 and set(found.target) == {"ulysses", "don-quijote", "anna-karenina"}
    assert (found.low <= found.value).all() and (found.value <= found.high).all()


def test_the_page_of_the_manual_runs():
    blocks = re.findall(r"^```python\n(.*?)^```", (ROOT / "docs" / "python.md").read_text(), re.S | re.M)
    (walker,) = [block for block in blocks if "netfit.serve(" in block]
    Path("walker.py").write_text(walker)
    python("\n".join(block for block in blocks if block != walker))
    assert netfit.load("results/hep-th").fit["parameters"]["k0"] == pytest.approx(61.45, rel=0.005)
    assert netfit.load("results/walker").table().aspl.notna().sum() == 4
