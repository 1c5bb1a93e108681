"""Workers that freeze, thaw and crawl. NETFIT_FREEZE_SEED sets their moments."""

import os
import random
import re
import signal
import socket
import time

import pytest
from runs import SHORT_RUNS, Running, outcome, short_run, stored_keys
from support import netfit
from watching import LONG_TASKS, write_study

SEED = os.environ.get("NETFIT_FREEZE_SEED", "1")
RANK_2 = rf"rank 2 \(process \d+ on {re.escape(socket.gethostname())}\)"


def await_start(run, folder):
    assert run.wait_until((folder / "journal.netfit").exists), run.output()
    run.find_ranks()


def test_a_run_ends_with_status_0_although_a_rank_never_answers(tmp_path):
    with Running(short_run("word-sweep", tmp_path / "frozen"), ranks=3) as run:
        await_start(run, tmp_path / "frozen")
        run.signal_rank(2, signal.SIGSTOP)
        assert run.process.wait(timeout=120) == 0, run.output()
        assert re.search(f"{RANK_2} does not answer", run.output())
    netfit(*short_run("word-sweep", tmp_path / "unbroken"))
    assert outcome(tmp_path / "frozen") == outcome(tmp_path / "unbroken")


def test_only_the_frozen_rank_is_named_during_long_tasks_and_a_stop_does_not_wait_for_it(tmp_path):
    with Running(["run", write_study(tmp_path, LONG_TASKS), "--out", tmp_path / "run"], ranks=3) as run:
        await_start(run, tmp_path / "run")
        run.signal_rank(2, signal.SIGSTOP)
        assert run.wait_until(lambda: re.search(f"{RANK_2} has been silent", run.output()))
        run.signal_rank(2, signal.SIGCONT)
        assert run.wait_until(lambda: re.search(f"{RANK_2} answers again", run.output()))
        run.signal_rank(2, signal.SIGSTOP)
        run.signal_rank(0, signal.SIGUSR1)
        assert run.wait() == 75, run.output()
        assert "rank 1" not in run.output()


@pytest.mark.parametrize("study", SHORT_RUNS)
def test_workers_that_freeze_and_crawl_at_random_change_no_byte(study, tmp_path):
    chance = random.Random(study + SEED)
    folder = tmp_path / "disturbed"
    with Running(short_run(study, folder), ranks=4) as run:
        await_start(run, folder)
        changes = {rank: (0, signal.SIGSTOP) for rank in (1, 2, 3)}
        while run.alive():
            for rank, (due, number) in changes.items():
                if time.monotonic() < due:
                    continue
                run.signal_rank(rank, number)
                frozen = number == signal.SIGSTOP
                seconds = 0.005 * (400 if frozen else 20) ** chance.random()
                changes[rank] = time.monotonic() + seconds, signal.SIGCONT if frozen else signal.SIGSTOP
            time.sleep(0.002)
        assert run.wait() == 0, run.output()
    netfit(*short_run(study, tmp_path / "unbroken"))
    assert outcome(folder) == outcome(tmp_path / "unbroken")
    assert sorted(stored_keys(folder)) == sorted(stored_keys(tmp_path / "unbroken"))
