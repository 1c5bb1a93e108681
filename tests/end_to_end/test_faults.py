"""Damaged files, full disks and rival masters, as a user meets them."""

import os
import shutil
import signal
import subprocess

import h5py
import pytest
from runs import Running, checkpoint, contents, outcome, run_arguments, stored_keys
from support import ENV, NETFIT, command, netfit

SIZE = "replicates=1500"
ENDLESS = "replicates=1000000", "sizes=[2000]"


def sweep(folder, *settings):
    return run_arguments("word-sweep", folder, *(settings or (SIZE,)))


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sound")
    netfit(*sweep(folder))
    return folder


@pytest.fixture(scope="module")
def expected(sound):
    return outcome(sound)


@pytest.fixture
def run(sound, tmp_path):
    return shutil.copytree(sound, tmp_path / "run")


def started(folder):
    return lambda: (folder / "journal.netfit").exists()


def in_namespace(kinds, script, *arguments):
    """The words that run a script in new namespaces, where the system lets this user make them."""
    unshare = ["unshare", *kinds, *(["--map-root-user"] if os.geteuid() else [])]
    if subprocess.run([*unshare, "true"], capture_output=True).returncode != 0:
        pytest.skip("this system does not allow private namespaces")
    return [*unshare, "sh", "-c", script, "sh", *map(str, arguments)]


def finish(words, **options):
    return subprocess.run(words, capture_output=True, text=True, env=ENV, timeout=300, **options)


def test_a_torn_tail_is_recovered(run, expected):
    journal = run / "journal.netfit"
    journal.write_bytes(journal.read_bytes() + journal.read_bytes()[:100])
    assert "damaged" not in netfit(*sweep(run, "replicates=1501")).stderr
    assert len(set(stored_keys(run))) == len(stored_keys(run))
    netfit(*sweep(run))
    assert outcome(run) == expected


def flipped(data):
    middle = len(data) // 2
    return data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]


@pytest.mark.parametrize("harm", [flipped, lambda data: data[: len(data) // 2]], ids=["bit", "cut"])
@pytest.mark.parametrize("name", ["journal.netfit", "checkpoint.yaml", "study.netfit", "results.h5"])
def test_damage_is_reported_kept_and_repaired(run, expected, name, harm):
    harmed = harm((run / name).read_bytes())
    (run / name).write_bytes(harmed)
    before = contents(run)
    assert name in netfit("export", run).stderr
    assert contents(run) == before

    assert netfit("resume", run / "checkpoint.yaml").stderr.count(f"{name} is damaged") == 1
    assert (run / f"{name}.damaged-1").read_bytes() == harmed
    assert outcome(run) == expected
    assert "damaged" not in netfit(*sweep(run)).stderr


def test_an_edited_checkpoint_changes_nothing(run, expected):
    file = run / "checkpoint.yaml"
    file.write_text(file.read_text().replace("seed: 1", "seed: 2"))
    assert checkpoint(run)["study"]["seed"] == 2
    assert "edited" in netfit("status", run).stderr
    assert "edited" in netfit("resume", file).stderr
    assert checkpoint(run)["study"]["seed"] == 1
    assert outcome(run) == expected


def test_a_newer_format_is_refused_untouched(run):
    file = run / "checkpoint.yaml"
    file.write_text(file.read_text().replace("format: 1", "format: 2"))
    before = contents(run)
    for arguments in (sweep(run), ["resume", file], ["status", run], ["export", run]):
        assert "use a newer netfit" in netfit(*arguments, status=2).stderr
    assert contents(run) == before


def test_a_folder_that_is_not_a_run_is_left_alone(tmp_path):
    (tmp_path / "results.h5").write_bytes(b"mine")
    assert "not a netfit run" in netfit(*sweep(tmp_path), status=2).stderr
    assert contents(tmp_path) == {"results.h5": b"mine"}


@pytest.mark.parametrize("name", ["journal.netfit", "results.h5"])
def test_a_full_disk_gives_an_error_and_a_run_that_resumes(tmp_path, sound, expected, name):
    room = (sound / "journal.netfit").stat().st_size // 2
    if name == "results.h5":
        room = 2 * room + (sound / name).stat().st_size // 2
    disk = tmp_path / "disk"
    disk.mkdir()
    script = """
        disk=$1 && mount -t tmpfs -o "size=$2" small "$disk" && shift 2 || exit 99
        "$@"; status=$?
        cp -r "$disk/run" "$disk/../run" && exit $status"""
    done = finish(in_namespace(["--mount"], script, disk, room, *command(*sweep(disk / "run"))))
    assert done.returncode == 1, done.stderr
    assert f"{name}: No space left on device" in done.stderr
    assert "damaged" not in netfit("resume", tmp_path / "run" / "checkpoint.yaml").stderr
    assert outcome(tmp_path / "run") == expected


@pytest.mark.parametrize("ranks", [None, 2])
def test_a_limit_on_file_size_gives_an_error_and_a_run_that_resumes(tmp_path, expected, ranks):
    words = command(*sweep(tmp_path), ranks=ranks)
    at = words.index(str(NETFIT))
    # Open MPI's shared memory is a file too.
    loopback = ["OMPI_MCA_btl=self,tcp", "OMPI_MCA_btl_tcp_if_include=lo", "PMIX_MCA_gds=hash"]
    words[at:at] = ["env", *loopback, "prlimit", "--fsize=50000"]
    done = finish(words)
    assert done.returncode == 1, done.stderr
    assert done.stderr.count("ulimit -f") == 1
    netfit(*sweep(tmp_path))
    assert outcome(tmp_path) == expected


def test_an_unwritable_folder_gives_an_error_and_can_still_be_read(run, expected):
    bound_by_permissions = [] if os.geteuid() else ["setpriv", "--bounding-set=-dac_override"]
    run.chmod(0o555)
    done = finish([*bound_by_permissions, *command(*sweep(run, "replicates=1501"))])
    exported = finish([*bound_by_permissions, *command("export", run)])
    run.chmod(0o755)
    assert done.returncode == 1, done.stderr
    assert f"cannot write in {run}: Permission denied" in done.stderr
    assert exported.stdout == expected["summary"]
    netfit(*sweep(run, "replicates=1501"))


def test_readers_and_a_second_master_leave_a_live_run_alone(tmp_path):
    with Running([*sweep(tmp_path, *ENDLESS), "--threads=1"]) as first:
        assert first.wait_until(started(tmp_path))
        refusal = netfit(*sweep(tmp_path, *ENDLESS), status=2).stderr
        assert f"in use by process {first.process.pid}" in refusal
        assert "running" in netfit("status", tmp_path).stdout
        assert "damaged" not in netfit("export", tmp_path).stderr
        first.process.send_signal(signal.SIGUSR1)
        assert first.wait() == 75, first.output()


def test_an_open_h5py_handle_keeps_its_tables_while_the_run_is_extended(run):
    with h5py.File(run / "results.h5") as old:
        netfit(*sweep(run, "replicates=1501"))
        assert set(old["summary/replicates"]) == {1500}
    with h5py.File(run / "results.h5") as new:
        assert set(new["summary/replicates"]) == {1501}


def test_a_silent_master_on_another_host_is_replaced_and_writes_no_more(tmp_path):
    elsewhere = in_namespace(["--uts"], 'hostname elsewhere && exec "$@"')
    with Running([*sweep(tmp_path, *ENDLESS), "--threads=1"], prefix=elsewhere) as first:
        assert first.wait_until(started(tmp_path))
        first.process.send_signal(signal.SIGSTOP)
        netfit(*sweep(tmp_path, "replicates=2", "sizes=[2000]"))
        before = contents(tmp_path)
        first.process.send_signal(signal.SIGCONT)
        assert first.wait() == 1
        assert "lost the lease" in first.output()
    assert contents(tmp_path) == before


def test_running_out_of_memory_is_not_stored_as_a_result(tmp_path):
    large = "parameters.m=1", "parameters.c0=0", "observe=[edges]", "replicates=1"
    arguments = [*sweep(tmp_path, *large, "sizes=[10, 8000000]"), "--threads=1"]
    done = finish(["prlimit", "--data=50000000", *command(*arguments)])
    assert done.returncode == 3, done.stderr
    assert "memory" in done.stderr
    assert checkpoint(tmp_path)["progress"]["state"] == "stopped"
    netfit(*arguments)
    assert "memory" not in netfit("export", tmp_path).stdout


def test_only_rank_0_touches_files(tmp_path, expected):
    """The other ranks run where neither the study nor the folder is to be found."""
    (tmp_path / "empty").mkdir()
    shutil.copy(sweep("")[1], tmp_path / "study.yaml")
    arguments = ["run", "study.yaml", *sweep("run")[2:]]
    workers = [":", "-n", "2", "--wdir", str(tmp_path / "empty"), *command(*arguments)]
    done = finish([*command(*arguments, ranks=1), *workers], cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert outcome(tmp_path / "run") == expected
    assert not os.listdir(tmp_path / "empty")


def test_ranks_of_different_builds_refuse_to_work_together(tmp_path):
    build = netfit("--version").stdout.split()[1].encode()
    other = tmp_path / "other-netfit"
    assert build in NETFIT.read_bytes()
    other.write_bytes(NETFIT.read_bytes().replace(build, b"9" + build[1:]))
    other.chmod(0o755)
    arguments = sweep(tmp_path / "run")
    done = finish([*command(*arguments, ranks=1), ":", "-n", "1", other, *arguments])
    assert done.returncode in (1, 2)
    assert "build" in done.stderr
    assert not (tmp_path / "run").exists()
