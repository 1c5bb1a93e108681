"""Jobs on a real Slurm of two nodes, on loopback. It mostly waits for Slurm's timers."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest
from support import NETFIT, netfit
from watching import LONG_TASKS, SHORT_TASKS, master_of, tables, wait_for, write_study

MINI_SLURM = Path(__file__).with_name("mini-slurm")
SEARCH_PATH = os.environ["PATH"] + ":/usr/sbin:/sbin"
LAUNCHERS = ("mpirun", "srun")
PREEMPTION = """PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
PartitionName=urgent Nodes=ALL PriorityTier=9 State=UP"""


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

        subprocess.run([MINI_SLURM, "start", folder], check=True, env={**os.environ, "EXTRA_CONF": PREEMPTION})
        try:
            yield client
        finally:
            subprocess.run([MINI_SLURM, "stop", folder], check=True)


class Job:
    def __init__(self, slurm, folder, study, launcher, *options, sbatch=(), setup=""):
        self.slurm, self.home, self.out = slurm, folder, folder / "the run's folder"
        folder.mkdir()
        options = ("--nodes", 2, "--launcher", launcher, "--out", self.out, *options)
        script = netfit("slurm", write_study(folder, study), *options, cwd=folder).stdout
        script = script.replace("# Load modules", f"{setup}\n# Load modules")
        self.id = slurm("sbatch", "--parsable", *sbatch, cwd=folder, input=script)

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
        assert "could not start MPI" not in job.log()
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


def test_an_element_of_an_array_requeues_only_itself(slurm, tmp_path):
    # Element 1 starts last, and so bears the id of the array.
    setup = "((SLURM_ARRAY_TASK_ID == 1)) || exec sleep 300"
    job = Job(slurm, tmp_path / "job", LONG_TASKS, "mpirun", "--tasks", 2, sbatch=["--array=0-1"], setup=setup)
    try:
        os.kill(master_of(job.out), signal.SIGUSR1)

        def restarts(element):
            return slurm("squeue", "-h", "-j", f"{job.id}_{element}", "-O", "RestartCnt")

        wait_for(lambda: restarts(1) == "1", interval=0.5)
        assert restarts(0) == "0"
    finally:
        slurm("scancel", job.id)


@pytest.mark.parametrize("launcher, cause", [("mpirun", "pre-emption"), ("srun", "scontrol")])
def test_a_job_that_slurm_requeues_asks_for_no_second_job(slurm, tmp_path, launcher, cause):
    job = Job(slurm, tmp_path / "job", LONG_TASKS, launcher)
    try:
        master_of(job.out)
        if cause == "scontrol":
            slurm("scontrol", "requeue", job.id)
        else:
            slurm("sbatch", "--partition=urgent", "--exclusive", "--wrap=true", cwd=tmp_path)
        wait_for(lambda: job.field("State") == "PENDING", interval=0.5)
        assert "requeued by Slurm" in job.log() and "submit again" not in job.log()
    finally:
        slurm("scancel", job.id)


@pytest.mark.parametrize("options", ["-n1 --mpi=pmix", "-n1 --mpi=pmi2", "-n2 --mpi=pmix --pty"])
def test_a_shell_under_srun_is_like_any_other(slurm, tmp_path, options):
    write_study(tmp_path, SHORT_TASKS)
    write_study(tmp_path, LONG_TASKS, "long")
    run = f"{shlex.quote(str(NETFIT))} run --no-report"
    (tmp_path / "typed").write_text(
        f"""set -e
        [[ $SLURM_PROCID == 0 ]] || exit 0
        for out in a b; do timeout -s KILL 60 {run} study.yaml --set replicates=1 --out $out; done
        {run} long.yaml --time-limit 20s &
        until grep -qs 'total: 8' results/long/checkpoint.yaml; do sleep 0.1; done
        sleep 1
        ls /proc/$!/task | wc -l >threads
        kill $!; wait"""
    )
    slurm("script", "-qec", f"srun {options} bash typed", "/dev/null", cwd=tmp_path, input="")
    assert tables(tmp_path / "a") == tables(tmp_path / "b")
    # One for each core, the main thread and the lease's heartbeat.
    assert int((tmp_path / "threads").read_text()) >= len(os.sched_getaffinity(0)) + 2


def test_a_job_whose_srun_cannot_start_mpi_says_so_and_uses_mpirun(slurm, tmp_path):
    setup = 'srun() { command srun "${@/--mpi=pmix/--mpi=pmi2}"; }'
    options = ("--tasks", 2, "--set", "replicates=2", "--no-report")
    job = Job(slurm, tmp_path / "job", SHORT_TASKS, "srun", *options, setup=setup)
    assert job.ending() == "COMPLETED", job.log()
    assert "use --launcher mpirun" in job.log() and "requeueing" not in job.log()


# Rank 2 freezes itself once it computes.
FREEZING = """#!/bin/bash
if [[ ${OMPI_COMM_WORLD_RANK:-$PMIX_RANK} == 2 ]]; then
    (until [[ -e results/study/journal.netfit ]]; do sleep 0.05; done; kill -STOP $$) &
fi
exec %s "$@"
""" % shlex.quote(str(NETFIT))


@pytest.mark.parametrize("launcher", ["mpirun", "srun --mpi=pmix"])
def test_a_job_with_a_frozen_rank_ends_by_itself(slurm, tmp_path, launcher):
    (tmp_path / "freezing").write_text(FREEZING)
    study = write_study(tmp_path, SHORT_TASKS)
    words = f"timeout 120 {launcher} bash freezing run {study.name} --set replicates=40 --no-report"
    slurm("salloc", "-N2", "-n3", "sh", "-c", f"{words} >log 2>&1", cwd=tmp_path)
    assert re.search(r"rank 2 \(process \d+ on \S+\) does not answer", (tmp_path / "log").read_text())
    netfit("run", study, "--set", "replicates=40", "--out", tmp_path / "local", "--no-report")
    assert tables(tmp_path / "results" / "study") == tables(tmp_path / "local")
