"""The usual names hold the present study's outputs or nothing, and that study reads as YAML."""

import shutil

import h5py
import pytest
import yaml
from runs import STUDIES, checkpoint, contents, run_arguments
from support import netfit

OUTPUTS = ("results.h5", "fit.yaml", "report.html", "figures")
STOP_AT_ONCE = "--time-limit=1e-6"
TINY_NUMBERS = ("parameters.c0=[1e-5, 2e-7]", "parameters.mu={from: 1e-6, to: 3e-5, points: 2}")


def stored(name, tmp_path):
    return shutil.copytree(STUDIES.parent / "first-release" / name, tmp_path / name)


@pytest.mark.parametrize("stopped", [True, False])
def test_a_changed_study_sets_the_old_outputs_aside(tmp_path, stopped):
    netfit("run", STUDIES / "citation-fit.yaml", "--out", tmp_path)
    (tmp_path / "figures" / "mine.txt").write_text("mine")
    before = contents(tmp_path)
    changed = run_arguments("citation-fit", tmp_path, "parameters.a.to=0.9")
    done = netfit(*changed, *[STOP_AT_ONCE] * stopped, status=75 * stopped)
    assert "results.h5.old-1" in done.stderr
    assert [name for name in OUTPUTS if (tmp_path / name).exists()] == ([] if stopped else [*OUTPUTS[:2]])
    for name in OUTPUTS[:3]:
        assert (tmp_path / f"{name}.old-1").read_bytes() == before[name]
    assert (tmp_path / "figures.old-1" / "mine.txt").read_text() == "mine"


def test_outputs_that_the_first_release_left_behind_are_set_aside(tmp_path):
    folder = stored("changed-and-stopped", tmp_path)
    old = (folder / "results.h5").read_bytes()
    netfit("resume", folder, "--no-report", STOP_AT_ONCE, status=75)
    assert not (folder / "results.h5").exists()
    assert (folder / "results.h5.old-1").read_bytes() == old


def test_pyyaml_reads_small_numbers_as_numbers(tmp_path):
    netfit(*run_arguments("word-sweep", tmp_path, *TINY_NUMBERS))
    with h5py.File(tmp_path / "results.h5") as results:
        studies = yaml.safe_load(results.attrs["study"]), checkpoint(tmp_path)["study"]
    for study in studies:
        assert study["parameters"]["c0"] == [1e-5, 2e-7]
        assert study["parameters"]["mu"] == {"from": 1e-6, "to": 3e-5, "points": 2}


def test_small_numbers_as_the_first_release_wrote_them_are_the_same_study(tmp_path):
    folder = stored("tiny-numbers", tmp_path)
    before = contents(folder)
    assert b"[1e-05, 2e-07]" in before["checkpoint.yaml"]
    assert "already finished" in netfit(*run_arguments("word-sweep", folder, *TINY_NUMBERS)).stderr
    assert contents(folder) == before
    (folder / "results.h5").unlink()
    netfit("resume", folder, "--no-report")
    (folder / "journal.netfit").unlink()
    assert "comes from results.h5" in netfit("export", folder).stderr
