"""Posteriors on two cores: effective samples beside emcee's, and the cost beside a plain fit."""

import json
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import h5py
import numpy as np
from row import Row, chosen
from timing import BENCH, NETFIT, Usage, timed

FITTING = BENCH.parent / "fitting"
CORES, EMCEE_STEPS = 2, 5000
# Otherwise NumPy spends most of its time faulting in the pages of its temporary arrays.
NUMPY_SETTINGS = ["MALLOC_TRIM_THRESHOLD_=1000000000", "MALLOC_MMAP_THRESHOLD_=30000000", "OPENBLAS_NUM_THREADS=1"]


def fit(study: str, out: Path, *settings: str) -> Usage:
    shutil.rmtree(out, ignore_errors=True)
    return timed(NETFIT, "run", FITTING / study, "--out", out, "--no-report", "--threads", CORES, *settings)


def emcee_output(seed: int) -> bytes:
    return timed("env", *NUMPY_SETTINGS, sys.executable, "-B", BENCH / "emcee_posterior.py",
                 FITTING / "data" / "hep-th-2003.csv", EMCEE_STEPS, seed).output


def hep_th(out: Path) -> None:
    with ThreadPoolExecutor(CORES) as pool:
        peers = [json.loads(output) for output in pool.map(emcee_output, range(CORES))]
    peer_rate = sum(peer["ess"] / peer["seconds"] for peer in peers)
    peer_mean, peer_sd = (np.mean([peer[key] for peer in peers], axis=0) for key in ("mean", "sd"))
    for label, setting in (("default settings", "true"), ("ess: 100000", "{ess: 100000}")):
        usages = [fit("hep-th-posterior.yaml", out, f"--set=fit.posterior={setting}") for _ in range(3)]
        with h5py.File(out / "results.h5") as file:
            mean, sd, ess = (file["posterior"][column][:] for column in ("mean", "sd", "ess"))
        agree = usages[0].finished and np.all(np.abs([mean - peer_mean, sd - peer_sd]) < 0.1 * sd)
        Row("hep-th", f"1,000 effective samples; the whole command, {label}",
            1000 * min(usage.seconds for usage in usages) / ess.min(), baseline="emcee on each core, NumPy",
            baseline_value=1000 / peer_rate, floor=20, target=100, agree=bool(agree)).print()


def novel(out: Path) -> None:
    plain, sampled = (fit("ulysses-posterior.yaml", out, f"--set=fit.posterior={flag}") for flag in ("false", "true"))
    Row("novel", "fitting/ulysses-posterior.yaml, over its plain fit", sampled.seconds / plain.seconds, "×",
        floor=10, at_most=True, agree=sampled.finished).print()


def main() -> None:
    with tempfile.TemporaryDirectory(dir=NETFIT.parent) as scratch:
        if chosen("hep-th"):
            hep_th(Path(scratch) / "run")
        if chosen("novel"):
            novel(Path(scratch) / "run")


if __name__ == "__main__":
    main()
