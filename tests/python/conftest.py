"""The package under test is the one beside $NETFIT, also for the scripts that the tests start."""

import os
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "end_to_end"))
from support import ENV, NETFIT  # noqa: E402

sys.path.insert(0, str(NETFIT.parent / "python"))
os.environ.update(PYTHONPATH=sys.path[0], OMPI_MCA_pml=ENV["OMPI_MCA_pml"])
ENV["PYTHONPATH"] = sys.path[0]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
