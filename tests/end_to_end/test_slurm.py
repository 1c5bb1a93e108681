"""Jobs on a real Slurm of two nodes, on loopback. It mostly waits for Slurm's timers."""

import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest
from support import netfit
from watching import LONG_TASKS, SHORT_TASKS, master_of, tables, wait_for, write_study

MINI_SLURM = Path(__file__).with_name("mini-slurm")
SEARCH_PATH = os.environ["PATH"] + ":/usr/sbin:/sbin"
# srun needs an MPI with Slurm's own PMIx. With conda's, even an empty program fails in MPI_Init.
CONDA_MPI = Path(os.environ.get("CONDA_PREFIX", "/nonexistent"), "bin", "mpicxx").exists()
LAUNCHERS = ("mpirun",) if CONDA_MPI else ("mpirun", "srun")


def obstacle():
    if os.geteuid() != 0:
        return "Slurm's daemons need root"
    for program in ("slurmctld", "slurmd", "munged", "sbatch", "ip"):
        if not shutil.which(program, path=SEARCH_PATH):
            return f"{program} is not installed"
    if subprocess.run(["unshare", "-n", "true"]).returncode != 0:
        return "cannot make a network namespace"
    return ""


pytestmark = pytest.mark.skipif(bool(obstacle()), reason=obstacle())


@pytest.fixture(scope="module")
def slurm():
    """Runs a client of the cluster. The folder's name is short, since it holds sockets."""
    with tempfile.TemporaryDirectory(prefix="slurm") as folder:

        def client(*arguments, cwd=None, input=None):
            words = [MINI_SLURM, "run", folder, *arguments]
            done = subprocess.run(words, cwd=cwd, input=input, capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
            return done.stdout.strip()

        subprocess.run([MINI_SLURM, "start", folder], check=True)
        try:
            yield client
        finally:
            subprocess.run([MINI_SLURM, "stop", folder], check=True)


class Job:
    def __init__(self, slurm, folder, study, launcher, *options):
        self.slurm, self.home, self.out = slurm, folder, folder / "the run's folder"
        folder.mkdir()
        options = ("--nodes", 2, "--launcher", launcher, "--out", self.out, *options)
        script = netfit("slurm", write_study(folder, study), *options, cwd=folder).stdout
        self.id = slurm("sbatch", "--parsable", cwd=folder, input=script)

    def log(self):
        return "".join(file.read_text() for file in self.home.glob("*.log"))

    def field(self, name):
        return self.slurm("squeue", "-h", "-t", "all", "-j", self.id, "-O", f"{name}:200")

    def ending(self):
        ended = ("COMPLETED", "FAILED", "CANCELLED", "TIMEOUT")
        wait_for(lambda: self.field("State") in ended, seconds=400, interval=1)
        return self.field("State")


def test_jobs_are_warned_and_requeued_and_equal_a_local_run(slurm, tmp_path):
    jobs, masters = [], []
    for launcher in LAUNCHERS:
        options = ("--tasks", 4, "--time", "1m")
        jobs.append(Job(slurm, tmp_path / launcher, SHORT_TASKS, launcher, *options))
        # Held still, so that a short study lasts until Slurm's own warning comes.
        masters.append(master_of(jobs[-1].out))
        os.kill(masters[-1], signal.SIGSTOP)
    netfit("run", write_study(tmp_path, SHORT_TASKS), "--out", tmp_path / "local")

    held = dict(zip(jobs, masters))
    while held:
        for job in wait_for(lambda: [job for job in held if "warned to stop" in job.log()]):
            wait_for(lambda: has_signal_pending(held[job]))
            os.kill(held.pop(job), signal.SIGCONT)

    for job in jobs:
        assert job.ending() == "COMPLETED", job.log()
        assert job.field("NumNodes") == "2"
        assert "stopping for SIGUSR1" in job.log() and "after 1 requeue(s)" in job.log()
        assert tables(job.out) == tables(tmp_path / "local")


def has_signal_pending(pid):
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("ShdPnd:")[2].split()[0], 16) >> (signal.SIGUSR1 - 1) & 1


@pytest.mark.parametrize("launcher", LAUNCHERS)
def test_scancel_ends_a_job_of_whole_nodes_for_good(slurm, tmp_path, launcher):
    account = 'a "b" #c \\ $d'
    job = Job(slurm, tmp_path / "job", LONG_TASKS, launcher, "--account", account)
    master_of(job.out)
    slurm("scancel", job.id)
    assert job.ending() == "CANCELLED"
    assert job.field("Account") == account
    assert "requeueing" not in job.log()
    assert ": stopped" in netfit("status", job.out).stdout
