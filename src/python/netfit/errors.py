"""How netfit's exit statuses and notes reach Python."""

import logging
import re
import warnings
from collections.abc import Iterable

DONE, BAD_INPUT, INCOMPLETE, STOPPED = 0, 2, 3, 75


class Error(Exception):
    """Anything that netfit raises."""


class InputError(Error, ValueError):
    """A bad argument, study or data file. Nothing was run or changed."""


class Failure(Error, RuntimeError):
    """The machine let netfit down, as with a full disk or a launcher that does not start."""


class IncompleteWarning(UserWarning):
    """Some points have no result, or a fit did not converge."""


def error_of(status: int, messages: str) -> Error:
    """From the program's last message, less the notice that mpirun adds."""
    _, found, last = f"\n{messages}".rpartition("\nnetfit: ")
    last = re.split(r"^-{20,}$", last, flags=re.MULTILINE)[0].strip()
    if found and status == BAD_INPUT:
        # The study that was a dict has no lines to name.
        return InputError(re.sub(r"^/dev/stdin:\d+: ", "", last))
    return Failure(f"netfit ended with status {status}:\n{messages.strip()}")


def show_notes(notes: Iterable[str]) -> None:
    for note in notes:
        logging.getLogger("netfit").warning("%s", note)


def warn_incomplete(why: str) -> None:
    warnings.warn(why.strip(), IncompleteWarning, stacklevel=3)
