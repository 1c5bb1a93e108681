"""kill -9 at seeded random moments. NETFIT_KILLS sets the kills of each study, NETFIT_KILL_SEED
their moments; `pytest -s` prints how many there were."""

import contextlib
import os
import random
import signal
import time
from collections import Counter

import pytest
from runs import Running, checkpoint, outcome, run_arguments, stored_keys
from support import netfit

KILLS = int(os.environ.get("NETFIT_KILLS", 3))
SEED = os.environ.get("NETFIT_KILL_SEED", "1")
MOST_KILLS_OF_ONE_RUN = 5
RANK_COUNTS = (None, 1, 2, 3, 5)
VICTIMS = ("master", "worker", "mpirun")
# Under a second of work each, with enough results that some reach the journal on the way.
SETTINGS = {
    "citation-sweep": ("parameters.k0.points=5000",),
    "word-sweep": ("replicates=5000",),
    "citation-fit": (
        "parameters.k0={from: 0.1, to: 1000, scale: log}",
        "parameters.b={from: 0, to: 100}",
        "fit.effort=1",
        "fit.profiles=true",
    ),
    "word-fit": (
        "parameters.m=[1, 2]",
        "parameters.c0={from: 0.001, to: 10, scale: log}",
        "parameters.alpha={from: 0, to: 1.2}",
        "fit.effort=0.2",
    ),
}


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


def finish_through_kills(arguments, folder, chance, seconds, kills):
    """Restarts at once after each kill, while the ranks of a killed mpirun still live."""
    with contextlib.ExitStack() as started:
        ranks, stored, logs = None, 0, []
        for _ in range(min(MOST_KILLS_OF_ONE_RUN, KILLS - kills.total())):
            victim = min(VICTIMS, key=kills.__getitem__)
            ranks = next_rank_count(ranks, victim, chance)
            run = started.enter_context(Running(arguments, ranks))
            logs.append(run.output)
            if await_moment(run, folder, chance, seconds) and kill(run, victim, chance):
                kills[victim] += 1
            else:
                assert run.wait() == 0, run.output()
            assert stored_count(folder) >= stored
            stored = stored_count(folder)
            if stored and checkpoint(folder)["progress"]["state"] == "finished":
                break
        last = netfit(*arguments, ranks=next_rank_count(ranks, "master", chance))
        for log in [last.stderr, *(output() for output in logs)]:
            assert not any(word in log for word in ("damaged", "missing", "in use", "lease")), log


@pytest.mark.parametrize("study", SETTINGS)
def test_a_killed_run_ends_with_the_bytes_of_an_unbroken_one(study, tmp_path):
    start = time.monotonic()
    netfit(*run_arguments(study, tmp_path / "unbroken", *SETTINGS[study]), ranks=2)
    seconds = time.monotonic() - start
    expected = outcome(tmp_path / "unbroken")
    tasks = sorted(stored_keys(tmp_path / "unbroken"))
    assert len(set(tasks)) == len(tasks) > 0

    chance = random.Random(study + SEED)
    kills = Counter()
    runs = 0
    while kills.total() < KILLS:
        runs += 1
        folder = tmp_path / str(runs)
        arguments = run_arguments(study, folder, *SETTINGS[study])
        finish_through_kills(arguments, folder, chance, seconds, kills)
        assert outcome(folder) == expected
        assert sorted(stored_keys(folder)) == tasks
        assert sorted(os.listdir(folder)) == sorted(os.listdir(tmp_path / "unbroken"))
    print(f"\n{study}: {kills.total()} kills in {runs} runs, {dict(kills)}")
