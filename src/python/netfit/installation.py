"""Finds what was installed along with this package."""

import os
import shutil
from pathlib import Path

from .errors import Failure, InputError


def program() -> Path:
    """The nearest bin/netfit above the package. One on PATH might be of another build."""
    for prefix in Path(__file__).resolve().parents:
        if (prefix / "bin" / "netfit").is_file():
            return prefix / "bin" / "netfit"
    raise Failure(f"no folder above {Path(__file__).parent} holds bin/netfit; install netfit again")


def shipped(name: str = "") -> Path:
    """The path of a ready study or table, such as "fitting/hep-th.yaml"."""
    folder = program().parents[1] / "share" / "netfit"
    if not (folder / name).exists():
        raise InputError(f"netfit ships no {name}; see {folder}")
    return folder / name


def mpirun(ranks: int) -> list[str]:
    """A notebook may use a conda environment that is not active, and needs that one's MPI."""
    found = shutil.which("mpirun", path=program().parent) or shutil.which("mpirun")
    if not found:
        raise Failure("mpirun is not on PATH; install Open MPI, or leave out ranks")
    # Open MPI counts cores, not hardware threads, and would bind a rank's threads to one.
    return [found, "--oversubscribe", "--bind-to", "none", "-n", str(ranks)]


def environment() -> dict[str, str]:
    variables = dict(os.environ)
    variables["PATH"] = os.pathsep.join([*os.get_exec_path(), str(program().parent)])
    if folders := variables.get("PYTHONPATH"):
        # A model's program starts in its study's folder.
        variables["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, folders.split(os.pathsep)))
    if os.geteuid() == 0:  # as in most containers
        variables.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")
    return variables
