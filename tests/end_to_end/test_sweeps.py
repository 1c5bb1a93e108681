"""Sweeps through the commands run, resume, plan, status and export."""

import math
import re
import shlex
import shutil

import h5py
import pytest
from support import REFERENCE, ROOT, netfit, rows

WORDS = """\
model: hybrid
parameters: {m: [1, 2], c0: {from: 0.01, to: 0.09, points: 3}, alpha: 0.8, mu: 0.075}
sizes: [10, 100, 400]
replicates: [12, 6, 3]
observe: [aspl, edges, degrees]
seed: 5
"""
PAPERS = """\
model: live-dead
parameters:
  k0: {from: 1, to: 1000, scale: log}
  a: {from: 0.1, to: 0.9}
  b: {from: 1, to: 30}
sweep: {design: sobol, points: 20000}
target: {file: counts.csv}
"""
TABLES = {"words": ["summary", "replicates", "degrees"], "papers": ["summary", "target"]}
SHIPPED = sorted(p for folder in ("sweeps", "fitting") for p in (ROOT / folder).rglob("*.yaml"))


def write_studies(folder):
    (folder / "words.yaml").write_text(WORDS)
    (folder / "papers.yaml").write_text(PAPERS)
    shutil.copy(REFERENCE / "hep-th-2003.csv", folder / "counts.csv")
    return folder


def exported(folder):
    return [netfit("export", folder, table).stdout for table in TABLES[folder.name]]


def snapshot(folder):
    return {p: (p.read_bytes(), p.stat().st_mtime_ns) for p in folder.rglob("*") if p.is_file()}


@pytest.fixture
def desk(tmp_path):
    return write_studies(tmp_path)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """The results of both studies, run without a launcher."""
    folder = write_studies(tmp_path_factory.mktemp("finished"))
    netfit("run", "words.yaml", "papers.yaml", cwd=folder)
    return folder / "results"


@pytest.fixture
def done_desk(desk, finished):
    shutil.copytree(finished, desk / "results")
    return desk


@pytest.mark.parametrize("ranks", [1, 2, 3, 5])
def test_any_number_of_ranks_gives_the_same_bytes(desk, finished, ranks):
    netfit("run", "words.yaml", "papers.yaml", "--results", "there", ranks=ranks, cwd=desk)
    for name in TABLES:
        assert exported(desk / "there" / name) == exported(finished / name)


def test_h5py_reads_what_export_prints(finished):
    for name in TABLES:
        summary = rows(netfit("export", finished / name).stdout)
        with h5py.File(finished / name / "results.h5") as file:
            assert (file.attrs["name"], file.attrs["kind"]) == (name, "sweep")
            assert "parameters:" in file.attrs["study"] and file.attrs["build"]
            assert list(file["summary"]) == list(summary[0])
            assert set(file["summary/problem"].asstr()[:]) == {""}
            for column in list(summary[0])[:-1]:
                printed = [float(row[column]) for row in summary]
                assert file["summary"][column][:].tolist() == printed


def test_a_summary_equals_eval(finished):
    summary = rows(netfit("export", finished / "words").stdout)
    (swept,) = [r for r in summary if (r["m"], r["c0"], r["n"]) == ("2", "0.05", "100")]
    point = "hybrid m=2 c0=0.05 alpha=0.8 mu=0.075 --sizes 100 --replicates 6 --seed 5"
    (alone,) = rows(netfit("eval", *point.split()).stdout)
    for column in ("aspl", "aspl_sd", "aspl_sem"):
        assert swept[column] == alone[column]


def test_listed_points_score_as_the_reference_fits(desk):
    fits = rows((REFERENCE / "histogram-fits.csv").read_text())
    fits = [f for f in fits if (f["target"], f["loss"]) == ("hep-th-2003.csv", "poisson")]
    fits = [f for f in fits if f["population"] == "live"]
    lines = ["k0,a,b,gamma"] + [",".join(f[p] for p in ("k0", "a", "b", "gamma")) for f in fits]
    (desk / "points.csv").write_text("\n".join(lines))
    listed = ["--set", "parameters=null", "--set", "sweep={design: list, file: points.csv}"]
    netfit("run", "papers.yaml", *listed, "--out", "out", cwd=desk)
    losses = [float(row["loss"]) for row in rows(netfit("export", desk / "out").stdout)]
    assert fits and losses == pytest.approx([float(f["sum_of_squares"]) for f in fits], rel=1e-5)


def test_a_finished_run_only_repeats_its_findings(desk):
    first = netfit("run", "words.yaml", "papers.yaml", cwd=desk)
    before = snapshot(desk)
    again = netfit("run", "words.yaml", "papers.yaml", cwd=desk)
    assert sorted(again.stdout.splitlines()) == sorted(first.stdout.splitlines())
    assert "lowest loss" in again.stdout
    assert snapshot(desk) == before
    assert "finished" in netfit("status", desk / "results/words").stdout


def test_extending_and_narrowing_equal_fresh_runs(done_desk, finished):
    folder = done_desk / "results/words"
    wider = ["--set", "parameters.c0.points=5", "--set", "replicates=12"]
    netfit("run", "words.yaml", *wider, ranks=2, cwd=done_desk)
    netfit("run", "words.yaml", *wider, "--results", "fresh", cwd=done_desk)
    assert exported(folder) == exported(done_desk / "fresh/words")

    journal = folder / "journal.netfit"
    size = journal.stat().st_size
    netfit("run", "words.yaml", cwd=done_desk)
    assert exported(folder) == exported(finished / "words")
    netfit("run", "words.yaml", *wider, cwd=done_desk)
    assert exported(folder) == exported(done_desk / "fresh/words")
    assert journal.stat().st_size - size < 2000, "only the two changes of study are new"


def test_unlike_results_are_refused_and_nothing_changes(done_desk):
    counts = done_desk / "counts.csv"
    counts.write_text(counts.read_text().replace("\n1,553,", "\n1,554,"))
    (done_desk / "new.yaml").write_text(WORDS)
    before = snapshot(done_desk)
    for arguments, difference in [
        ("new.yaml words.yaml --set seed=6", "seed: was 5, is now 6"),
        ("words.yaml --set model=dm --set parameters.mu=null", "model: was hybrid, is now dm"),
        ("new.yaml papers.yaml", "live at k = 1 was 553, is now 554"),
        ("new.yaml words.yaml --set name=twin", "share the folder"),
        ("new.yaml words.yaml --out one", "--results"),
        ("new.yaml missing.yaml", "missing.yaml"),
        ("new.yaml --time-limit soon", "90m"),
    ]:
        assert difference in netfit("run", *arguments.split(), status=2, cwd=done_desk).stderr
    assert snapshot(done_desk) == before
    assert sorted(p.name for p in (done_desk / "results").iterdir()) == ["papers", "words"]


@pytest.mark.parametrize("bad", [["--set", "replicats=3"], ["--replicats"]])
def test_a_fault_is_told_once_on_several_ranks(desk, bad):
    done = netfit("run", "words.yaml", *bad, ranks=3, status=2, cwd=desk)
    assert done.stderr.count("netfit: ") == 1 and "replicats" in done.stderr
    assert not (desk / "results").exists()


def test_a_stopped_run_resumes_from_its_moved_folder(desk, finished):
    out = desk / "it's $(here)"
    done = netfit("run", "papers.yaml", "--out", out, "--time-limit", "1e-6", status=75, cwd=desk)
    assert shlex.split(done.stderr.splitlines()[-1])[1:] == ["resume", f"{out}/checkpoint.yaml"]
    assert "stopped" in netfit("status", out).stdout
    assert netfit("export", out).stdout.startswith("k0,a,b,gamma,live_fraction")

    moved = out.rename(desk / "papers")
    (desk / "papers.yaml").unlink()
    (desk / "counts.csv").unlink()
    netfit("resume", moved / "checkpoint.yaml", ranks=2)
    assert exported(moved) == exported(finished / "papers")


def test_lost_outputs_are_rebuilt(done_desk, finished):
    folder = done_desk / "results/words"
    (folder / "results.h5").write_bytes(b"not HDF5")
    assert exported(folder) == exported(finished / "words")
    netfit("resume", "checkpoint.yaml", cwd=folder)
    with h5py.File(folder / "results.h5") as file:
        assert len(file["summary/aspl"]) == 18


def test_points_over_the_edge_budget_give_status_3(desk, finished):
    folder = desk / "results/words"
    for _ in range(2):
        done = netfit("run", "words.yaml", "--set", "max_edges=400", status=3, cwd=desk)
        assert "6 points lack a result" in done.stdout
    for row in rows(netfit("export", folder).stdout):
        assert ("max_edges" in row["problem"]) == (row["n"] == "400") == math.isnan(float(row["aspl"]))
    assert "6 of the points" in netfit("status", folder).stdout
    netfit("run", "words.yaml", cwd=desk)
    assert exported(folder) == exported(finished / "words")


def test_a_fit_starts_from_a_finished_sweep(done_desk):
    fit = ["sweep=null", "name=fitted", "fit={start_from: results/papers, scan: 0}"]
    netfit("run", "papers.yaml", *(f"--set={change}" for change in fit), cwd=done_desk)
    (best,) = rows(netfit("export", done_desk / "results/fitted").stdout)
    assert float(best["loss"]) == pytest.approx(18.028163, rel=1e-5)


def test_what_is_no_run_or_no_table_is_refused(desk, finished):
    for command in ("status", "export", "resume"):
        assert "nowhere" in netfit(command, "nowhere", status=2, cwd=desk).stderr
    assert not (desk / "nowhere").exists()
    assert "did you mean 'summary'" in netfit("export", finished / "words", "sumary", status=2).stderr


def test_plan_counts_tasks_and_disk_and_writes_nothing(desk, finished):
    before = snapshot(desk)
    plan = netfit("plan", "papers.yaml", cwd=desk).stdout
    assert snapshot(desk) == before
    assert re.search(r"tasks: +20000\n", plan)
    used = sum((finished / "papers" / n).stat().st_size for n in ("journal.netfit", "results.h5"))
    assert 0.5 < float(re.search(r"disk: +(\S+) MB", plan)[1]) * 1e6 / used < 2


def test_every_shipped_study_is_valid_and_has_its_own_name(tmp_path):
    """A run refuses a bad study or a shared folder before it looks at its time limit."""
    netfit("run", *SHIPPED, "--results", tmp_path, "--time-limit", "1e-6", status=75)
    assert len(list(tmp_path.iterdir())) == len(SHIPPED) > 1


def test_the_manual_s_study_is_valid(tmp_path):
    study = re.search(r"```yaml\n(.*?)```", (ROOT / "docs/studies.md").read_text(), re.DOTALL)[1]
    (tmp_path / "first.yaml").write_text(study)
    plan = netfit("plan", tmp_path / "first.yaml", "--set", "sizes.to=20").stdout
    assert re.search(r"tasks: +900\n", plan)
