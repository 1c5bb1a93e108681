"""kill -9 at seeded random moments. A trial is one run, taken to its end through several kills.

NETFIT_KILLS sets the kills of each study and NETFIT_KILL_SEED their moments; `pytest -s` prints how
many there were. A failed trial leaves its folder, seed and logs under NETFIT_KILL_KEEP, and the other
trials go on. NETFIT_KILL_TRIAL repeats one trial alone.
"""

import contextlib
import itertools
import os
import random
import shutil
import signal
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path

import pytest
from runs import SHORT_RUNS, Running, checkpoint, outcome, short_run, stored_keys
from support import NETFIT, netfit

KILLS = int(os.environ.get("NETFIT_KILLS", 3))
SEED = os.environ.get("NETFIT_KILL_SEED", "1")
TRIAL = os.environ.get("NETFIT_KILL_TRIAL")
KEEP = Path(os.environ.get("NETFIT_KILL_KEEP", NETFIT.parent / "failed-kills"))
MOST_KILLS_OF_ONE_RUN = 5
MOST_FAILURES = 5
RANK_COUNTS = (None, 1, 2, 3, 5)
VICTIMS = ("master", "worker", "mpirun")


def listing(folder):
    """Changes with each step that the store takes, but not with the heartbeat."""
    with contextlib.suppress(FileNotFoundError):
        return {(entry.name, entry.stat().st_size) for entry in os.scandir(folder)}
    return None


def await_moment(run, folder, chance, seconds):
    """Any time at all, or else straight after one of the store's own steps, which are brief."""
    if chance.random() < 0.4:
        moment = time.monotonic() + chance.uniform(0, seconds)
        return run.wait_until(lambda: time.monotonic() >= moment)
    for _ in range(chance.randint(1, 12)):
        if not run.wait_until(lambda seen=listing(folder): listing(folder) != seen):
            return False
    return True


def kill(run, victim, chance):
    """Whether the victim was still there."""
    run.find_ranks()
    if victim == "mpirun" or not run.ranks:
        run.process.kill()
        return run.wait() == -signal.SIGKILL
    rank = chance.randrange(1, run.ranks) if victim == "worker" else 0
    return run.signal_rank(rank, signal.SIGKILL) and run.wait_after_a_lost_rank() != 0


def next_rank_count(last, victim, chance):
    least = {"master": 0, "mpirun": 1, "worker": 2}[victim]
    return chance.choice([n for n in RANK_COUNTS if n != last and (n or 0) >= least])


def stored_count(folder):
    return (checkpoint(folder) or {"journal": {"results": 0}})["journal"]["results"]


def finish_through_kills(study, home, chance, seconds, kills):
    """Restarts at once after each kill, while the ranks of a killed mpirun still live."""
    folder = home / "run"
    victims = itertools.cycle(chance.sample(VICTIMS, len(VICTIMS)))
    with contextlib.ExitStack() as started:
        ranks, stored = None, 0
        for turn in range(min(MOST_KILLS_OF_ONE_RUN, KILLS - kills.total())):
            victim = next(victims)
            ranks = next_rank_count(ranks, victim, chance)
            log = home / f"{turn}-{victim}-of-{ranks or 'no'}-ranks.log"
            run = started.enter_context(Running(short_run(study, folder), ranks, log=log))
            if await_moment(run, folder, chance, seconds) and kill(run, victim, chance):
                kills[victim] += 1
            else:
                assert run.wait() == 0, run.output()
            assert stored_count(folder) >= stored
            stored = stored_count(folder)
            if stored and checkpoint(folder)["progress"]["state"] == "finished":
                break
        ranks = next_rank_count(ranks, "master", chance)
        last = started.enter_context(Running(short_run(study, folder), ranks, log=home / "last.log"))
        assert last.wait() == 0, last.output()
    for log in map(Path.read_text, home.glob("*.log")):
        assert not any(word in log for word in ("damaged", "missing", "in use", "lease")), log


def end_state(folder):
    return outcome(folder), sorted(stored_keys(folder)), sorted(os.listdir(folder))


def keep_failure(home, study, trial):
    """Returns the folder that now holds the evidence."""
    KEEP.mkdir(parents=True, exist_ok=True)
    kept = tempfile.mkdtemp(prefix=f"{study}-{SEED}-{trial}-", dir=KEEP)
    settings = f"NETFIT_KILLS={MOST_KILLS_OF_ONE_RUN} NETFIT_KILL_SEED={SEED} NETFIT_KILL_TRIAL={trial}"
    (home / "failure.txt").write_text(f"{settings} pytest {__file__} -k {study}\n{traceback.format_exc()}")
    return shutil.copytree(home, kept, dirs_exist_ok=True)


@pytest.mark.parametrize("study", SHORT_RUNS)
def test_a_killed_run_ends_with_the_bytes_of_an_unbroken_one(study, tmp_path):
    start = time.monotonic()
    netfit(*short_run(study, tmp_path / "unbroken"), ranks=2)
    seconds = time.monotonic() - start
    expected = end_state(tmp_path / "unbroken")
    tasks = expected[1]
    assert len(set(tasks)) == len(tasks) > 0

    kills, failures = Counter(), []
    for trial in [TRIAL] if TRIAL else itertools.count(1):
        home = tmp_path / str(trial)
        home.mkdir()
        try:
            finish_through_kills(study, home, random.Random(f"{study} {SEED} {trial}"), seconds, kills)
            assert end_state(home / "run") == expected
        except Exception:
            traceback.print_exc()
            failures.append(keep_failure(home, study, trial))
        shutil.rmtree(home)
        print(f"{study}: {kills.total()} kills in {trial} trial(s), {dict(kills)}", flush=True)
        if kills.total() >= KILLS or len(failures) >= MOST_FAILURES:
            break
    assert not failures
