"""Clean stops, and what a user sees of a run on several ranks."""

import contextlib
import os
import pty
import re
import signal
import subprocess
from pathlib import Path

import pytest
from support import ENV, NETFIT, command, netfit
from watching import LONG_TASKS, SHORT_TASKS, master_of, tables, tasks_done, wait_for, write_study

ENDLESS = ("--set", "replicates=1e5")


@contextlib.contextmanager
def started(study, folder, *options, ranks=None):
    process = subprocess.Popen(
        command("run", study, "--out", folder, *options, ranks=ranks),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        env=ENV,
    )
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def errors_of(process, status=75):
    errors = process.communicate(timeout=30)[1]
    assert status is None or process.returncode == status, errors
    return errors


def core_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return int(fields[11]) / os.sysconf("SC_CLK_TCK")


def let_compute(pid, seconds=0.15):
    before = core_seconds(pid)
    wait_for(lambda: core_seconds(pid) > before + seconds)


def children_of(pid):
    listing = subprocess.run(["ps", "-o", "pid=", "--ppid", str(pid)], capture_output=True)
    return {int(word) for word in listing.stdout.split()}


@pytest.mark.parametrize(
    "name, ranks",
    [("SIGINT", None), ("SIGTERM", None), ("SIGUSR1", None), ("SIGUSR1", 3)],
)
def test_a_signal_stops_long_tasks_and_names_the_command_that_continues(tmp_path, name, ranks):
    with started(write_study(tmp_path, LONG_TASKS), tmp_path / "run", ranks=ranks) as process:
        let_compute(master_of(tmp_path / "run"))
        process.send_signal(signal.Signals[name])
        process.send_signal(signal.Signals[name])
        errors = errors_of(process)
    assert errors.count(f"stopping for {name}") == 1
    assert errors.count(f"resume {tmp_path}/run/checkpoint.yaml") == 1
    assert ": stopped\n" in netfit("status", tmp_path / "run").stdout


def test_a_signal_to_one_worker_stops_them_all(tmp_path):
    with started(write_study(tmp_path, LONG_TASKS), tmp_path / "run", ranks=3) as process:
        master = master_of(tmp_path / "run")
        os.kill(min(children_of(process.pid) - {master}), signal.SIGUSR1)
        assert "stopping for SIGUSR1" in errors_of(process)


@pytest.mark.parametrize("name", ["SIGHUP", "SIGINT", "SIGTERM"])
def test_signals_work_whatever_network_libraries_mpi_loads(tmp_path, monkeypatch, name):
    if "MCA pml: ucx" not in subprocess.run(["ompi_info"], capture_output=True, text=True).stdout:
        pytest.skip("this MPI has no UCX")
    # UCX stays loaded only if it is chosen.
    for key, value in {"pml": "ucx,cm", "pml_ucx_tls": "any", "pml_ucx_devices": "any"}.items():
        monkeypatch.setitem(ENV, f"OMPI_MCA_{key}", value)
    monkeypatch.setitem(ENV, "UCX_TLS", "self,sm")
    with started(write_study(tmp_path, LONG_TASKS), tmp_path / "run", ranks=2) as process:
        os.kill(master_of(tmp_path / "run"), signal.Signals[name])
        assert f"stopping for {name}" in errors_of(process)


def test_the_site_chooses_how_mpi_sends_messages(tmp_path, monkeypatch):
    (tmp_path / ".openmpi").mkdir()
    (tmp_path / ".openmpi" / "mca-params.conf").write_text("pml = none-such\n")
    monkeypatch.delitem(ENV, "OMPI_MCA_pml")
    arguments = ("run", write_study(tmp_path, SHORT_TASKS), "--set", "replicates=1")
    # Open MPI may lose its own message, so the same run with a real layer shows the cause.
    at_home = {"ranks": 2, "cwd": tmp_path, "env": {"HOME": str(tmp_path)}}
    assert netfit(*arguments, status=None, **at_home).returncode != 0
    (tmp_path / ".openmpi" / "mca-params.conf").write_text("pml = ob1\n")
    assert netfit(*arguments, **at_home).returncode == 0


@pytest.mark.parametrize("ranks", [None, 2])
def test_the_time_limit_stops_long_tasks(tmp_path, ranks):
    study = write_study(tmp_path, LONG_TASKS)
    arguments = ("run", study, "--out", tmp_path / "run", "--time-limit", "0.5s")
    assert "the time limit" in netfit(*arguments, ranks=ranks, status=75, timeout=30).stderr


def test_each_stop_keeps_its_work_and_the_end_equals_an_unbroken_run(tmp_path):
    study, folder = write_study(tmp_path, SHORT_TASKS), tmp_path / "run"
    done = 0
    for number, ranks in [(signal.SIGINT, None), (signal.SIGUSR1, 3), (signal.SIGTERM, 2)]:
        with started(study, folder, *ENDLESS, ranks=ranks) as process:
            master = master_of(folder)
            let_compute(master, 0.1)
            os.kill(master, number)
            errors_of(process)
        assert tasks_done(folder) > done
        done = tasks_done(folder)
    for out in (folder, tmp_path / "unbroken"):
        netfit("run", study, "--set", "replicates=20", "--out", out, "--no-report")
    assert tables(folder) == tables(tmp_path / "unbroken")


def test_ending_mpirun_leaves_time_to_save(tmp_path):
    study, folder = write_study(tmp_path, SHORT_TASKS), tmp_path / "run"
    with started(study, folder, *ENDLESS, ranks=2) as process:
        let_compute(master_of(folder))
        process.terminate()
        errors_of(process, status=None)
    assert tasks_done(folder) > 0


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["rnu"], "unknown command"),
        (["run", "--frobnicate"], "see --help"),
        (["run", "absent.yaml"], "absent.yaml"),
    ],
)
def test_a_mistake_is_reported_once_and_not_by_each_rank(arguments, message):
    errors = netfit(*arguments, ranks=3, status=2).stderr
    assert errors.count("netfit: ") == 1
    assert message in errors


def test_ranks_of_different_builds_refuse_to_work_together(tmp_path):
    build = re.search(r"\d+\.\d+\.\d+\S*", netfit("--version").stdout)[0]
    other = tmp_path / "netfit"
    start = build[:8].encode()  # the compiler may keep the rest elsewhere
    other.write_bytes(NETFIT.read_bytes().replace(start, b"9" + start[1:]))
    other.chmod(0o755)
    arguments = ["run", write_study(tmp_path, SHORT_TASKS), "--out", tmp_path / "run"]
    errors = netfit(*arguments, ":", "-n", 1, other, *arguments, ranks=1, status=2).stderr
    assert "different builds" in errors and f"rank 1: 9{build[1:]}" in errors
    assert not (tmp_path / "run").exists()


def test_mpi_is_left_alone_without_a_launcher(tmp_path):
    study = write_study(tmp_path, SHORT_TASKS)
    broken_mpi = {"OMPI_MCA_pml": "none-such", "SLURM_PROCID": "0", "SLURM_NTASKS": "4"}
    netfit("run", study, "--set", "replicates=1", "--out", tmp_path / "run", env=broken_mpi)


@pytest.mark.parametrize("ranks", [None, 2])
def test_a_terminal_gets_a_bar(tmp_path, ranks):
    ours, theirs = pty.openpty()
    arguments = ("run", write_study(tmp_path, LONG_TASKS), "--out", tmp_path / "run")
    with subprocess.Popen(
        command(*arguments, "--time-limit", "60s", ranks=ranks),
        stdin=subprocess.DEVNULL,
        stderr=theirs,
        env={**ENV, "TERM": "xterm"},
    ) as process:
        os.close(theirs)
        shown = b""
        while b"tasks" not in shown:
            shown += os.read(ours, 4096)
        process.send_signal(signal.SIGUSR1)
    os.close(ours)
    assert re.search(rb"\rstudy: \[\.+\] 0/8 tasks", shown)


def test_a_log_gets_plain_lines_although_mpirun_pretends_a_terminal(tmp_path):
    study = write_study(tmp_path, SHORT_TASKS)
    errors = netfit("run", study, "--set", "replicates=5", "--out", tmp_path / "r", ranks=2).stderr
    assert re.search(r"^study: (\d+)/\1 tasks \(100%\), [\d.]+/\w+, took ", errors, re.MULTILINE)
    assert "\033" not in errors
