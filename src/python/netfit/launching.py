"""Starts `netfit run` or `resume`, and sees it to its end."""

from __future__ import annotations

import os
import select
import signal
import subprocess
import time
from collections.abc import Callable, Sequence

from .errors import DONE, INCOMPLETE, STOPPED, Failure, InputError, error_of, warn_incomplete
from .installation import environment, mpirun, program

PR_SET_PDEATHSIG = 1
SECONDS_BETWEEN_SIGNALS = 1


def launcher_of(ranks: int | None, launcher: Sequence[str] | None) -> list[str]:
    if ranks is None:
        if isinstance(launcher, str):
            raise InputError(f"give launcher as a list of words, such as {launcher.split()}")
        return list(launcher or [])
    if launcher:
        raise InputError("give ranks or launcher, not both")
    if not str(ranks).isdecimal() or int(ranks) < 1:
        raise InputError(f"ranks is {ranks!r}; give a whole number from 1 on")
    return mpirun(ranks)


def detaching() -> Callable[[], None]:
    """Ctrl-C must not reach mpirun, which would kill the ranks; but Python's death ends the run."""
    import ctypes

    prctl = ctypes.CDLL(None).prctl

    def detach() -> None:
        os.setpgid(0, 0)
        prctl(PR_SET_PDEATHSIG, signal.SIGTERM)

    return detach


def launch(launcher: list[str], words: list[str], quiet: bool, study: int | None = None) -> None:
    """`study` is a descriptor for standard input. Raises unless the run ended or saved."""
    from .progress import Progress

    progress = Progress(quiet)

    def ends_within(seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            arrived = select.select([progress.reading], [], [], left)[0]
            # A program that netfit started may still hold the other end.
            if (not progress.take()) if arrived else process.poll() is not None:
                process.wait()
                return True
        return False

    with open(progress.reading, "rb"):
        with open(progress.writing, "wb") as output:
            try:
                process = subprocess.Popen(
                    [*launcher, str(program()), *words], stdout=output, stderr=output,
                    stdin=subprocess.DEVNULL if study is None else study, env=environment(),
                    preexec_fn=detaching())
            except OSError as error:
                raise Failure(f"cannot start netfit: {error}") from None
        try:
            while not ends_within(SECONDS_BETWEEN_SIGNALS):
                pass
        except BaseException:
            stop(process, ends_within)
            raise
    messages = "\n".join(progress.lines)
    if process.returncode == INCOMPLETE:
        warn_incomplete(messages if quiet else "some points have no result, or the fit did not converge")
    elif process.returncode not in (DONE, STOPPED):
        raise error_of(process.returncode, messages)


def stop(process: subprocess.Popen[bytes], ends_within: Callable[[float], bool]) -> None:
    """Waits for the save, unless interrupted again."""
    try:
        # Launchers pass this one on, but only to ranks that have started.
        process.send_signal(signal.SIGUSR1)
        while not ends_within(SECONDS_BETWEEN_SIGNALS):
            process.send_signal(signal.SIGUSR1)
    finally:
        process.kill()
        process.wait()
