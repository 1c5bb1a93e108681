"""The batch scripts' decisions, with stand-ins for Slurm's commands and the launchers."""

import contextlib
import os
import re
import shutil
import signal
import subprocess

import pytest
from support import ENV, NETFIT, ROOT, netfit
from watching import LONG_TASKS, SHORT_TASKS, master_of, write_study

QUICK = ("--set", "replicates=2", "--no-report")
# Runs the program after the first line of `plan`, which may also replace it.
LAUNCHER = """
[[ $1 != --version ]] || exec echo "${MPI_VERSION:-mpirun (Open MPI) 4.1.4}"
echo "${0##*/} $*" >>"$STAGE/launches"
while [[ $1 != */* ]]; do shift; done
step=$(head -n 1 "$STAGE/plan") && sed -i 1d "$STAGE/plan"
eval "$step"
exec "$@"
"""
UNDER_MPI = f'{shutil.which("mpirun")} -n 1 "$@"'
LATE_SIGNAL = "[[ ! -e $STAGE/late-signal ]] || kill -TERM $$\n"


class Stage:
    def __init__(self, folder):
        self.folder = folder
        self.script = folder / "job.sbatch"
        self.plan()
        self.state("RUNNING None")
        (folder / "bin").mkdir()
        for name, body in {
            "mpirun": LAUNCHER,
            "srun": LAUNCHER,
            "squeue": LATE_SIGNAL + 'if [[ $* == *RestartCnt ]]; then echo 0; else cat "$STAGE/state"; fi',
            "scontrol": LATE_SIGNAL + 'echo "$*" >>"$STAGE/requests"; [[ ! -e $STAGE/refuse ]]',
        }.items():
            (folder / "bin" / name).write_text(f"#!/bin/bash\n{body}\n")
            (folder / "bin" / name).chmod(0o755)

    def plan(self, *steps):
        (self.folder / "plan").write_text("".join(f"{step}\n" for step in steps))

    def state(self, text):
        (self.folder / "state").write_text(text)

    def lines(self, name):
        file = self.folder / name
        return file.read_text().splitlines() if file.exists() else []

    def write(self, text, *options):
        study = write_study(self.folder, text)
        self.script.write_text(netfit("slurm", study, *options, cwd=self.folder).stdout)

    @contextlib.contextmanager
    def started(self, *arguments, **variables):
        path = f"{self.folder}/bin:{os.environ['PATH']}"
        env = {**ENV, "PATH": path, "STAGE": str(self.folder), "SLURM_JOB_ID": "7", **variables}
        with subprocess.Popen(
            ["bash", self.script, *arguments],
            cwd=self.folder,
            env=env,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as shell:
            try:
                yield shell
            finally:
                shell.terminate()

    def run(self, status, *arguments, **variables):
        with self.started(*arguments, **variables) as shell:
            return log_of(shell, status)


def log_of(shell, status):
    log = shell.communicate(timeout=120)[0]
    assert shell.returncode == status, log
    return log


@pytest.fixture
def stage(tmp_path):
    return Stage(tmp_path)


def test_a_warning_stops_the_run_and_requeues_the_job(stage):
    stage.write(LONG_TASKS)
    with stage.started() as shell:
        master_of(stage.folder / "results" / "study")
        shell.send_signal(signal.SIGUSR1)
        assert "stopping for SIGUSR1" in log_of(shell, 75)
    assert stage.lines("requests") == ["requeue 7"]


@pytest.mark.parametrize(
    "state, requests", [("COMPLETING None", []), ("COMPLETING TimeLimit", ["requeue 7"])]
)
def test_scancel_ends_the_job_but_an_overrun_limit_does_not(stage, state, requests):
    stage.write(LONG_TASKS)
    with stage.started() as shell:
        master_of(stage.folder / "results" / "study")
        stage.state(state)
        shell.terminate()
        log_of(shell, 75)
    assert stage.lines("requests") == requests


def test_the_signal_of_an_overrun_limit_does_not_cut_the_requeue_short(stage):
    stage.write(SHORT_TASKS)
    stage.plan("kill -TERM $PPID; exit 143")
    stage.state("COMPLETING TimeLimit")
    (stage.folder / "late-signal").touch()
    stage.run(75)
    assert stage.lines("requests") == ["requeue 7"]


def test_a_cancelled_job_stays_so_if_the_ranks_hear_of_it_first(stage):
    stage.write(SHORT_TASKS)
    stage.plan("exit 75")
    stage.state("COMPLETING None")
    assert "cancelled" in stage.run(75)
    assert stage.lines("requests") == []


def test_a_lost_rank_is_retried_on_the_same_nodes_after_progress(stage):
    stage.write(SHORT_TASKS, *QUICK)
    # The launcher's SIGTERM lets rank 0 stop cleanly.
    stage.plan(f'"$@" --set replicates=1; {UNDER_MPI} --time-limit=1e-6; exit 137')
    assert "broke off with status 137" in stage.run(0)
    assert (len(stage.lines("launches")), stage.lines("requests")) == (2, [])


def test_an_unfinished_run_is_not_done_although_the_launcher_says_so(stage):
    stage.write(SHORT_TASKS)
    stage.plan(f"{UNDER_MPI} --time-limit=1e-6; exit 0")
    stage.run(75)
    assert stage.lines("requests") == ["requeue 7"]


def test_the_job_gives_up_after_three_attempts_in_a_row_without_progress(stage):
    stage.write(SHORT_TASKS)
    stage.plan("exit 75", "exit 137", '"$@" --set replicates=1; exit 75', *["exit 1"] * 3)
    for _ in range(5):
        stage.run(75)
    assert "giving up: 3 attempt(s) in a row" in stage.run(1)
    assert len(stage.lines("requests")) == 5
    assert not list(stage.folder.glob(".netfit-*"))


@pytest.mark.parametrize("status", [0, 2, 3])
def test_a_final_status_ends_the_job(stage, status):
    stage.write(SHORT_TASKS)
    stage.plan(f"exit {status}")
    stage.run(status)
    assert (len(stage.lines("launches")), stage.lines("requests")) == (1, [])


def test_a_refused_requeue_says_how_to_go_on(stage):
    stage.write(SHORT_TASKS)
    stage.plan("exit 75")
    (stage.folder / "refuse").touch()
    assert "submit again" in stage.run(75)


@pytest.mark.parametrize(
    "variables, threads",
    [
        ({"SLURM_JOB_NUM_NODES": "2", "SLURM_CPUS_ON_NODE": "64"}, 64),
        ({"SLURM_JOB_NUM_NODES": "2", "SLURM_NTASKS": "8", "SLURM_CPUS_ON_NODE": "4"}, 1),
        ({"SLURM_NTASKS": "8", "SLURM_CPUS_PER_TASK": "3", "SLURM_CPUS_ON_NODE": "24"}, 3),
    ],
)
def test_the_ranks_use_the_cores_that_the_job_has(stage, variables, threads):
    stage.write(SHORT_TASKS, "--launcher", "srun")
    stage.plan("exit 0")
    stage.run(0, **variables)
    assert f" --threads={threads} " in stage.lines("launches")[0]


@pytest.mark.parametrize(
    "version, options",
    [
        ("mpirun (Open MPI) 5.0.8", "--bind-to none --map-by ppr:1:node"),
        ("Intel(R) MPI Library for Linux* OS, Version 2021.10", "-ppn 1"),
        ("HYDRA build details:", "-ppn 1"),
    ],
)
def test_each_mpirun_gets_only_options_that_it_knows(stage, version, options):
    stage.write(SHORT_TASKS)
    stage.plan("exit 0")
    stage.run(0, MPI_VERSION=version)
    assert stage.lines("launches")[0].startswith(f"mpirun {options} {NETFIT} run")


def test_a_launcher_that_hangs_after_the_run_is_ended(stage):
    stage.write(SHORT_TASKS, *QUICK)
    stage.plan(f'{UNDER_MPI}; exec tail --pid=$PPID -f /dev/null')
    (stage.folder / "bin" / "sleep").symlink_to("/bin/true")
    stage.run(0)
    assert len(stage.lines("launches")) == 1


def test_hostile_paths_and_names_stay_text(stage):
    hostile = "-a b'c\"$(touch marker)`touch marker`;%j\\\r\n#SBATCH --x ż*"
    place = stage.folder / hostile
    place.mkdir()
    studies = [write_study(place, SHORT_TASKS, name) for name in ("one $(touch marker)", "two")]
    options = (*QUICK, f"--results={hostile}", "--account", 'a "b" #c \\')
    script = netfit("slurm", *studies, *options, cwd=place).stdout
    assert '#SBATCH --account="a \\"b\\" #c \\\\"\n' in script
    assert "\n#SBATCH --x" not in script
    stage.script.write_text(script)
    stage.run(0)
    assert len(list((place / hostile).glob("*/results.h5"))) == 2
    assert not list(stage.folder.rglob("marker"))


def test_options_become_directives(tmp_path):
    study = write_study(tmp_path, SHORT_TASKS, "my study%j")
    options = "--nodes 2 --tasks 8 --threads 4 --time 1-2 --partition long --account physics"
    directives = {
        line.removeprefix("#SBATCH --")
        for line in netfit("slurm", study, *options.split()).stdout.splitlines()
    }
    assert directives >= {
        *("nodes=2", "ntasks=8", "cpus-per-task=4", "time=26:00:00", "partition=long"),
        *("account=physics", "signal=B:USR1@120", "output=netfit-my_study_j-%j.log"),
    }
    assert "exclusive" not in directives


def test_slurm_takes_every_option_of_run_since_the_script_hands_them_to_both():
    run, slurm = (re.findall(r"--[a-z-]+", netfit(name, "-h").stdout) for name in ("run", "slurm"))
    assert set(run) <= set(slurm)


def test_a_bad_study_gets_no_script(tmp_path):
    study = write_study(tmp_path, SHORT_TASKS)
    assert netfit("slurm", study, "--set", "parameters.mu=-1", status=2).stdout == ""


def test_the_ready_scripts_run_their_studies(stage):
    variables = {"NETFIT": str(NETFIT), "NETFIT_HOME": str(ROOT)}
    stage.script = ROOT / "slurm" / "sweep.sbatch"
    stage.run(0, *QUICK, "--set", "sizes=[10]", "--threads", "2", **variables)
    assert (stage.folder / "results" / "hybrid" / "results.h5").exists()
    stage.script = ROOT / "slurm" / "fits.sbatch"
    stage.plan("exit 0")
    stage.run(0, **variables)
    assert f"{ROOT}/fitting/hep-th.yaml" in stage.lines("launches")[-1]
